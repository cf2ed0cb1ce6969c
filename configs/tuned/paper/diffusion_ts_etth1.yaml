# @package _global_
model:  # the released configuration
  encoder_blocks: 3
  batch_size: 256
  iterations: 18000
  patience: 4000
