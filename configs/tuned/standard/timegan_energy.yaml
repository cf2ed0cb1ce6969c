# @package _global_
model:  # 28 features need a wider latent, and noise enough to set all their levels; most of them move slowly
  scaling: quantile_normal
  hidden: 64
  emphasis: whitening
  sequence_noise: 32
  instance_noise: 0.2
  batch_size: 48
  autoencoder_iterations: 1500
  supervisor_iterations: 300
  iterations: 3500
  gamma: 0.0
  supervised_weight: 0.1
  moment_weight: 3
