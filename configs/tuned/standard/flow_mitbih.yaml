# @package _global_
model:  # sized for windows of 216 steps
  _longest_: 216
  width: 64
  blocks: 2
  batch_size: 32
  iterations: 5000
  sampling_steps: 16
