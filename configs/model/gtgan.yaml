_target_: stgan_bench.tasks.series.models.gtgan.GTGAN
_about_: GT-GAN (Jeon et al., 2022), a normalising flow in the latent space of a continuous-time autoencoder
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}; `paper` is the released command for Energy
scaling: ${preset:quantile_uniform, quantile_normal, minmax}
centred: ${preset:false, true, false}  # every network's input is moved to around 0, and scaled
hidden: ${preset:12, 24, 24}
encoder_solver: ${preset:midpoint, midpoint, rk4}
decoder_layers: ${preset:1, 1, 2}
discriminator_layers: ${preset:1, 1, 2}
euler_steps: ${preset:1, 1, 2}  # of the GRU-ODE, for each unit of time
output: ${preset:sigmoid, linear, sigmoid}
flow_hidden: ${preset:[32], [128, 128], [32, 64, 64, 32]}
solver: ${preset:midpoint, midpoint, rk4}  # of the flow; dopri5 and dopri5_adjoint are adaptive
solver_steps: ${preset:1, 1, 6}
tolerance: 1e-3  # of the adaptive solvers
noise: repeated  # or wiener, the path that the paper describes
step_noise: ${preset:0, 2, 0}  # noise channels that are drawn anew at each step
instance_noise: ${preset:0, 0.2, 0}  # the deviation of the noise on the discriminator's input
batch_size: ${preset:32, 32, 128}
autoencoder_iterations: ${preset:200, 2000, 5000}
iterations: ${preset:200, 4000, 6000}
joint_autoencoder: ${preset:true, false, true}  # false: it rests, and the discriminator reads the data itself
discriminator_steps: ${preset:1, 1, 2}  # each with a step of the joint autoencoder
likelihood_every: ${preset:8, 32, 2}
likelihood_weight: ${preset:1, 0.01, 1}
autoencoder_lr: ${preset:1e-2, 2e-3, 1e-3}
generator_lr: ${preset:1e-2, 3e-3, 1e-3}
discriminator_lr: ${preset:5e-3, 3e-3, 1e-3}
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}
moments: ${preset:per_step, per_feature, pooled}
moment_weight: ${preset:100, 3, 100}
step_weight: ${preset:0, 0.3, 0}  # of the gap in each feature's mean step size
discriminator_threshold: 0.15
average: ${preset:0.9, 0.99, 0}
validate_every: ${preset:50, 250, null}
