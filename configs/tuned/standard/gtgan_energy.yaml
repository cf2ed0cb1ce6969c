# @package _global_
model:  # 28 features need a wider latent, and most of them stand still between jumps
  emphasis: innovations
  hidden: 48
  step_noise: 28
  instance_noise: 0.3
  autoencoder_iterations: 800
  iterations: 3000
