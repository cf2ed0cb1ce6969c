defaults:
  - /task/links@_here_
  - /task/table@_here_
  - _self_

_target_: stgan_bench.tasks.links.data.OwnNetwork
_about_: Your own time-stamped edges
columns: []  # source, target, time and perhaps weight, where their names are not the usual ones
step: null  # of a snapshot: a number in the time column's units, or 1h, 1d, 1w
targets: 20
validation: 10
