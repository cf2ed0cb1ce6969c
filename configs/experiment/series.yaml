# @package _global_
# The main series models and their baselines, on the data sets with short windows.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      data: sines,goog,stocks,energy,etth1
      model: copula,replay,shuffle,timegan,gtgan,rcgan,crnngan,wavegan,wavenet,tforcing,pforcing,mixergan,flow
