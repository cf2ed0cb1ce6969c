defaults:
  - gtgan
  - _self_

_target_: stgan_bench.tasks.series.models.gtgan.ablations.FlowOnly
_about_: An ablation of GT-GAN, its flow alone, on the data, by likelihood
_fidelity_: paper
_revision_: 2
_longest_: ${preset:216, 48, null}  # the window up to which a preset keeps to its time
noise: wiener  # the path that its likelihood assumes
step_noise: 0  # noise channels that are drawn anew at each step
solver: rk4  # likelihood alone would exploit the error of a coarse solver
solver_steps: ${preset:2, 4, 6}  # of midpoint or rk4
