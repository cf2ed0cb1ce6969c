defaults:
  - tforcing
  - _self_

_about_: P-Forcing (Lamb et al., 2016), T-Forcing with a discriminator of its hidden states
_revision_: 1
professor_weight: ${preset:0.1, 0.1, 1}
iterations: ${preset:300, 5000, 50000}
lr: ${preset:1e-2, 2e-3, 1e-4}
