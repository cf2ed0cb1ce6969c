defaults:
  - /task/series@_here_
  - _self_

_target_: stgan_bench.tasks.series.sources.Hopper
_about_: A falling hopper, simulated with the mujoco extra (Tassa et al., 2018)
sequences: 4620
