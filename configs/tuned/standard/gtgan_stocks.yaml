# @package _global_
model:  # prices and volumes are rough from day to day
  step_noise: 8
