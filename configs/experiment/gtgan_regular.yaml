# @package _global_
# GT-GAN's Table 1: regular series.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: sines,stocks,energy,mujoco
      model: copula,gtgan,timegan,rcgan,crnngan,tforcing,pforcing,wavenet,wavegan
