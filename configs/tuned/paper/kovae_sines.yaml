# @package _global_
model:  # the released command
  kl_weight: 0.007
  koopman_weight: 0.005
  iterations: 94000
