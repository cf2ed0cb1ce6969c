defaults:
  - /task/demand@_here_
  - /task/table@_here_
  - /task/trips@_here_
  - _self_

_target_: stgan_bench.tasks.demand.data.OwnGrid
_about_: Your own trips, or a (slots, channels, H, W) array
start: null  # of an array's first slot
