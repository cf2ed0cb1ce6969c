# @package _global_
model:
  scaling: minmax
