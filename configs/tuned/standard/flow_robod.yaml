# @package _global_
model:  # it would learn so few days by heart
  _longest_: 96
  width: 64
  batch_size: 32
  iterations: 2000
  validate_every: 500
