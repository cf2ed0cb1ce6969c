defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.NoAutoencoder
_about_: An ablation of GT-GAN, its flow on the data, against its discriminator
_fidelity_: paper
_revision_: 2
_longest_: ${preset:96, 216, null}  # the window up to which a preset keeps to its time
step_noise: 0  # it has only as many channels as the data has features
