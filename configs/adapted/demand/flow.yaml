# @package model
defaults:
  - /adapted/forecast/flow@_here_
