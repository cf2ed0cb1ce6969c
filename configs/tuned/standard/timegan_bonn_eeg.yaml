# @package _global_
model:  # sized for windows of 768 steps
  _longest_: 768
  batch_size: 12
  autoencoder_iterations: 400
  supervisor_iterations: 100
  iterations: 800
  validate_every: 200
