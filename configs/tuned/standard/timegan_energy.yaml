# @package _global_
model:  # 28 features need a wider latent, and noise enough to set all their levels
  hidden: 64
  sequence_noise: 32
  autoencoder_iterations: 1500
