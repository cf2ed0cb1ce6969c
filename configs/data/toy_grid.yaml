defaults:
  - /task/demand@_here_
  - _self_

_target_: stgan_bench.tasks.demand.data.ToyGrid
_about_: A simulated city with rush hours, weekends and weather
side: 4
days: 56
seed: 0
