# @package _global_
# This mesh rewires abruptly, and a model trained once does not follow it: over snapshots 420 to 499, which hold
# such a change, the offline RMSE is 282, the last snapshot's 217, and this short online schedule's 186.
model:
  protocol: online
  window: 11
  hidden: null
  critic: [64]
  dropout: 0
  iterations: 10
  lr: 4e-3
  average: 0
