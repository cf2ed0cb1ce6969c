defaults:
  - /task/links@_here_
  - _self_

_target_: stgan_bench.tasks.links.data.ToyNetwork
_about_: Simulated radios that move in and out of range
size: 12
steps: 400
seed: 0
