# @package _global_
model:  # 28 features need a wider latent, and noise enough to set all their levels; most of them move slowly
  scaling: quantile_normal
  hidden: 64
  step_noise: 2
  sequence_noise: 64
  instance_noise: 0.3
  batch_size: 48
  autoencoder_iterations: 3000
  iterations: 9000
  discriminator_lr: 4e-3
  gamma: 0.0
  supervised_weight: 0.1
  moment_weight: 3
