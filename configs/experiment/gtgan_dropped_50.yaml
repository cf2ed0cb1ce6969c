# @package _global_
# GT-GAN's Table 3: 50% of the time steps dropped.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: sines,stocks,energy,mujoco
      data.drop: 0.5
    grids:
      - model: copula,gtgan
      - model: timegan,rcgan,crnngan,tforcing,pforcing
        model.cell: gru_dt,gru_d
