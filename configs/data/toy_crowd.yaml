defaults:
  - /task/trajectories@_here_
  - _self_

_target_: stgan_bench.tasks.trajectories.data.ToyCrowd
_about_: Simulated walkers who cross a square and avoid each other
groups: 300
seed: 0
