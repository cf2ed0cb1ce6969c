# @package _global_
model:  # 28 features need a wider latent
  hidden: 48
  batch_size: 32
  iterations: 4000
