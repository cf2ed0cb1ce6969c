defaults:
  - /task/mobility@_here_
  - /task/table@_here_
  - /task/trips@_here_
  - _self_

_target_: stgan_bench.tasks.mobility.data.OwnCity
_about_: Your own trips, or a (days, n, n) array
