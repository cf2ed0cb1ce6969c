# @package _global_
model:  # most cells are nearly always empty, and under a full blur a small error there is a trip
  scaling: sqrt
  blur: 0.3
  generator_lr: 2e-3
  average: 0.99
