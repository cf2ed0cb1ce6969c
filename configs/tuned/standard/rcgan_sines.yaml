# @package _global_
model:
  scaling: minmax
  noise: 1
  discriminator_lr: 2e-3
