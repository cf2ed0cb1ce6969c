# @package _global_
# What `make leaderboard` publishes: baselines, so that nobody has to run them again.
device: cpu
wandb:
  mode: disabled

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0
    grids:
      - {data: "goog,stocks", model: "copula,replay,shuffle"}
