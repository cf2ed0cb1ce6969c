# @package _global_
model:  # the released configuration
  width: 96
  encoder_blocks: 4
  decoder_blocks: 3
  levels: 1000
  iterations: 25000
  patience: 5000
