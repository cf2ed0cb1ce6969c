# @package _global_
# GT-GAN without its likelihood step, and without pre-training.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: sines,stocks,energy,mujoco
      model: gtgan
      model.joint_autoencoder: true  # or, without pre-training, it would never train
    grids:
      - model: gtgan
      - model.likelihood_every: "null"
      - model.autoencoder_iterations: 0
