defaults:
  - /task/graph@_here_
  - /task/table@_here_
  - _self_

_target_: stgan_bench.tasks.graph.data.OwnGraph
_about_: Your own edge list
columns: []  # source and target, where their names are not the usual ones
