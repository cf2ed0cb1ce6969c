defaults:
  - /task/series@_here_
  - _self_

_target_: stgan_bench.tasks.series.sources.Sines
_about_: Sine waves of random frequency and phase
recipe: code  # or paper
sequences: 10000
features: 5
classes: 0  # labels, by frequency band
seed: 0
