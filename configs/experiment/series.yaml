# @package _global_
# Every series model and baseline on every regular series data set.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      data: sines,goog,stocks,energy,etth1
      model: copula,replay,shuffle,timegan,gtgan,rcgan,crnngan,wavegan,wavenet,tforcing,pforcing,mixergan,flow
