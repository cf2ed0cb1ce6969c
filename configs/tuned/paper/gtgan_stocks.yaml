# @package _global_
model:  # the released command for Stocks
  autoencoder_iterations: 10000
  iterations: 8500
  output: softplus
  discriminator_layers: 1
  moments: per_step
