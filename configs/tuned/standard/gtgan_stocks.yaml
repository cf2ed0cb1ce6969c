# @package _global_
model:
  validate_every: null  # the last weights get a lower `discriminative`; validation would pick a lower `distance`
