defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.FlowOnly
_about_: An ablation of GT-GAN, its flow alone, on the data, by likelihood
noise: wiener  # the path that its likelihood assumes
