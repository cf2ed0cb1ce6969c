defaults:
  - /task/graph@_here_
  - _self_

_target_: stgan_bench.tasks.graph.data.ToyGraph
_about_: Simulated communities with uneven degrees
nodes: 300
communities: 10
seed: 0
