_target_: stgan_bench.tasks.series.models.gtgan.GTGAN
_about_: GT-GAN (Jeon et al., 2022), a normalising flow in the latent space of a continuous-time autoencoder
_fidelity_: code
_revision_: 2
_longest_: ${preset:48, 96, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}; `paper` is the released command for Energy
scaling: ${preset:quantile_uniform, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:none, whitening, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: ${preset:false, true, false}  # whether the filtered values become normal scores
centred: ${preset:false, true, false}  # every network's input is moved to around 0, and scaled
hidden: ${preset:12, 24, 24}  # the width of the recurrent states
encoder_solver: ${preset:midpoint, midpoint, rk4}  # midpoint or rk4
decoder_layers: ${preset:1, 1, 2}  # of GRU-ODE cells
discriminator_layers: ${preset:1, 1, 2}  # of GRU-ODE cells
euler_steps: ${preset:1, 1, 2}  # of the GRU-ODE, for each unit of time
output: ${preset:sigmoid, linear, sigmoid}  # the decoder's last activation: sigmoid, softplus or linear
flow_hidden: ${preset:[32], [128, 128], [32, 64, 64, 32]}  # the widths of the flow's field
solver: ${preset:midpoint, midpoint, rk4}  # of the flow; dopri5 and dopri5_adjoint are adaptive
solver_steps: ${preset:1, 1, 6}  # of midpoint or rk4
tolerance: 1e-3  # of the adaptive solvers
noise: repeated  # or wiener, the path that the paper describes
step_noise: ${preset:0, 8, 0}  # noise channels that are drawn anew at each step
instance_noise: ${preset:0, 0.2, 0}  # the deviation of the noise on the discriminator's input
batch_size: ${preset:32, 32, 128}  # examples in each update
autoencoder_iterations: ${preset:200, 1000, 5000}  # of the first phase
iterations: ${preset:200, 3500, 6000}  # of the last phase
joint_autoencoder: ${preset:true, false, true}  # false: it rests, and the discriminator reads the data itself
discriminator_steps: ${preset:1, 1, 2}  # each with a step of the joint autoencoder
likelihood_every: ${preset:8, 32, 2}  # iterations between the flow's likelihood steps; null for none
likelihood_weight: ${preset:1, 0.01, 1}  # of the likelihood step
autoencoder_lr: ${preset:1e-2, 2e-3, 1e-3}  # the encoder's and the decoder's learning rate
decoder_lr: ${preset:0, 5e-4, 0}  # at which the generator's loss also trains the decoder; 0 for never
generator_lr: ${preset:1e-2, 1.5e-3, 1e-3}  # the generator's learning rate
discriminator_lr: ${preset:5e-3, 2e-3, 1e-3}  # the discriminator's learning rate
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}  # Adam's two decay rates
moments: ${preset:per_step, per_feature, pooled}  # over what they are taken: per_step, per_feature or pooled
moment_weight: ${preset:100, 3, 100}  # of the gap in means and deviations
discriminator_threshold: 0.15  # the discriminator rests while its cross-entropy is below this
average: ${preset:0.9, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:50, 250, null}  # iterations between validation scores, which choose the weights
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
