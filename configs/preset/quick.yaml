# @package _global_
defaults:
  - override /metrics: quick

preset: quick
