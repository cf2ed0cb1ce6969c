# @package _global_
model:  # 28 features need a wider latent, and most of them move slowly
  hidden: 48
  step_noise: 1
  instance_noise: 0.4
  autoencoder_iterations: 3500
  iterations: 3500
  autoencoder_lr: 3e-3
  generator_lr: 4e-3
  average: 0.997
