# @package _global_
# GT-GAN against its own parts, on MuJoCo with time steps dropped.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: mujoco
      data.drop: 0.3,0.5,0.7
      model: gtgan,gtgan_no_autoencoder,gtgan_flow_only,gtgan_autoencoder_only
