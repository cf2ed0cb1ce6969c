# @package _global_
model:  # smooth sequences, with no noise from step to step
  scaling: minmax
  output: sigmoid
  step_noise: 0
  instance_noise: 0.1
  iterations: 6000
  moments: per_step
  emphasis: none
  autoencoder_iterations: 2000
  generator_lr: 3e-3
  discriminator_lr: 3e-3
  decoder_lr: 0
  average: 0.99
