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
      seed: 0
    grids:
      - {data: sines, model: "timegan,gtgan,rcgan"}  # on goog, an untrained generator scores as well
      - {data: toy_crowd, model: socialgan}
      - {data: toy_od, model: mogan}
      - {data: toy_grid, model: dgan}
      - {data: toy_graph, model: netgan}
      - {data: toy_links, model: gcngan}
