# @package _global_
defaults:
  - override /metrics: standard

preset: standard
