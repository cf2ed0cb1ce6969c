defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.FlowOnly
_about_: An ablation of GT-GAN, its flow alone, on the data, by likelihood
_revision_: 1
noise: wiener  # the path that its likelihood assumes
step_noise: 0
solver: rk4  # likelihood alone would exploit the error of a coarse solver
solver_steps: ${preset:2, 4, 6}
