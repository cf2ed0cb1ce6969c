# @package _global_
# MoGAN and its baselines on the four published sets.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      data: bike_nyc,taxi_nyc,bike_chi,taxi_chi
      model: replay,gravity,radiation,mogan
