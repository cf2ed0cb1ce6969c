defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.AutoencoderOnly
_about_: An ablation of GT-GAN, its autoencoder alone, as a VAE
_fidelity_: paper
_revision_: 2
_longest_: ${preset:96, 96, null}  # the window up to which a preset keeps to its time
