defaults:
  - /task/mobility@_here_
  - _self_

_target_: stgan_bench.tasks.mobility.data.ToyCity
_about_: A simulated city with commuters, weekends and seasons
side: 4
days: 365
seed: 0
