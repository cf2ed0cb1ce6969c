# @package _global_
# SocialGAN and its baselines on the five folds.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      data: eth,hotel,univ,zara1,zara2
      model: constant_velocity,constant_velocity_sampled,linear,socialgan
