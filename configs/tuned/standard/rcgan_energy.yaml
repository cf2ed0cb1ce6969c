# @package _global_
model:  # noise enough to set the levels of 28 features, and little at each step, since they move slowly
  scaling: quantile_normal
  sequence_noise: 48
  noise: 2
  instance_noise: 0.8  # or the discriminator wins
  iterations: 12000
  generator_lr: 2e-3
  discriminator_lr: 1e-3
