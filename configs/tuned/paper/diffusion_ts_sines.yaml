# @package _global_
model:  # the released configuration
  encoder_blocks: 1
  batch_size: 256
  iterations: 12000
  patience: 3000
