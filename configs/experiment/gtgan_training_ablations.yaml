# @package _global_
# GT-GAN without its likelihood step, and without pre-training.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: sines,stocks,energy,mujoco
      model: gtgan
    grids:
      - model: gtgan
      - model.likelihood_every: "null"
      - model.autoencoder_iterations: 0
