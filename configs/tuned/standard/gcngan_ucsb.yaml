# @package _global_
# This mesh rewires abruptly, and a model trained once does not follow it. Chosen with data.validation=550, which
# holds such a change.
model:
  protocol: online
  window: 11
  hidden: 8
  critic: [64]
  dropout: 0
  iterations: 2
  lr: 0.03
  error_weight: 1e7  # lifts faint edges' gradients above RMSProp's epsilon; the critic then hardly counts
  average: 0
