# @package _global_
model:
  scaling: minmax
  noise: 1
  instance_noise: 0.05
  iterations: 25000
  average: 0.998
  discriminator_lr: 2e-3
  emphasis: none
  generator_lr: 5e-4
  validate_every: 1000
