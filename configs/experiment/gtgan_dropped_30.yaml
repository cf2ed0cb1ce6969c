# @package _global_
# GT-GAN's Table 2: 30% of the time steps dropped.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: sines,stocks,energy,mujoco
      data.drop: 0.3
    grids:
      - model: copula,gtgan
      - model: timegan,rcgan,crnngan,tforcing,pforcing
        model.cell: gru_dt,gru_d
