defaults:
  - tforcing
  - _self_

_about_: P-Forcing (Lamb et al., 2016), T-Forcing with a discriminator of its hidden states
_fidelity_: description
_revision_: 3
_longest_: ${preset:96, 96, null}  # the window up to which a preset keeps to its time
professor_weight: ${preset:0.1, 0.1, 1}  # of the adversarial loss; 0 for none
iterations: ${preset:300, 1200, 50000}  # of the last phase
lr: ${preset:1e-2, 2e-3, 1e-4}  # learning rate
objective: non_saturating  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the discriminator's input
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
