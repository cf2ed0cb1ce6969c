# @package _global_
model:  # sized for windows of 768 steps
  _longest_: 768
  width: 24
  blocks: 2
  batch_size: 16
  iterations: 2000
  sampling_steps: 12
