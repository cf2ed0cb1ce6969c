# @package _global_
model:  # smooth sequences, with no noise from step to step
  scaling: quantile_uniform
  emphasis: none
  sequence_noise: 8
  instance_noise: 0
  batch_size: 64
  autoencoder_iterations: 4000
  supervisor_iterations: 500
  iterations: 16000
  gamma: 1.0
  supervised_weight: 10
  moment_weight: 10
