# @package _global_
model:  # it would learn so few days by heart
  width: 64
  iterations: 2000
  validate_every: 500
