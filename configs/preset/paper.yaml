# @package _global_
defaults:
  - override /metrics: full

preset: paper
