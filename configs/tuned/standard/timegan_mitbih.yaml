# @package _global_
model:  # sized for windows of 216 steps
  _longest_: 216
  batch_size: 24
  autoencoder_iterations: 600
  supervisor_iterations: 200
  iterations: 1500
