defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.AutoencoderOnly
_about_: An ablation of GT-GAN, its autoencoder alone, as a VAE
_fidelity_: paper
_revision_: 2
