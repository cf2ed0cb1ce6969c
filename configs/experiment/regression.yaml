# @package _global_
# What `make regression` runs: each main model, on its task's data that needs no download.
defaults:
  - override /preset: quick

device: cpu
wandb:
  mode: disabled

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: timegan,gtgan,rcgan
      data: goog
      seed: 0
