# @package _global_
# Every forecaster and baseline on the sensor graph and on a table.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      task: forecast
      data: los_loop,etth1
      model: last_value,historical_average,ridge,stochastic_mlp,flow,particle_flow,zgcnets,agcrn,stgcn,tgcn,astgcn,gman,forgan
