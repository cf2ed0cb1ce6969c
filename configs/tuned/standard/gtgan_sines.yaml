# @package _global_
model:  # smooth, independent sequences bear higher rates
  scaling: minmax
  flow_hidden: [64, 64]
  autoencoder_iterations: 1200
  iterations: 3000
  autoencoder_lr: 2e-3
  generator_lr: 1e-3
  discriminator_lr: 2e-3
  moment_weight: 10
