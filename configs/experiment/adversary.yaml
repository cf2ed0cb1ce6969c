# @package _global_
# Does the discriminator help? Each GAN that has other losses, with its own objective and with none.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
    grids:
      - {data: "stocks,energy", model: "timegan,gtgan,pforcing", model.objective: "non_saturating,none"}
      - {data: zara1, model: socialgan, model.objective: "non_saturating,none"}
      - {data: grid_taxi_nyc, model: dgan, model.objective: "least_squares,none"}
      - {data: "ucsb,mesh1", model: gcngan, model.objective: "wasserstein,none"}
