defaults:
  - /task/series@_here_
  - _self_

_target_: stgan_bench.tasks.series.data.Sines
_about_: Sine waves of random frequency and phase
recipe: code  # or paper
sequences: 10000
features: 5
seed: 0
