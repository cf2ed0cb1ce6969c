_target_: stgan_bench.tasks.series.models.timegan.TimeGAN
_about_: TimeGAN (Yoon et al., 2019), a GAN in the latent space of a recurrent autoencoder
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_uniform, minmax}
centred: ${preset:true, true, false}  # every network's input is moved from [0, 1] to [-1, 1]
cell: ${preset:lstm, lstm, gru}  # gru_dt and gru_d take gaps
hidden: ${preset:24, 32, 24}
layers: ${preset:1, 1, 3}  # the supervisor has one fewer, and at least one
step_noise: null  # noise channels that are drawn anew at each step; null: as many as there are features
sequence_noise: ${preset:8, 8, 0}  # noise channels that stay the same along a sequence
instance_noise: 0  # the deviation of the noise on the discriminator's input
batch_size: ${preset:64, 64, 128}
autoencoder_iterations: ${preset:500, 4000, 50000}
supervisor_iterations: ${preset:100, 500, 50000}
iterations: ${preset:500, 16000, 50000}
generator_steps: ${preset:1, 1, 2}
lr: ${preset:1e-2, 3e-3, 1e-3}  # of the first two phases
generator_lr: ${preset:2e-3, 1e-3, 1e-3}
discriminator_lr: ${preset:4e-3, 2e-3, 1e-3}
joint_autoencoder_lr: ${preset:1e-4, 5e-5, 1e-3}
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}
gamma: 1.0
supervised_weight: ${preset:10, 10, 100}
moment_weight: ${preset:10, 10, 100}
step_weight: 0  # of the gap in each feature's mean step size
discriminator_threshold: 0.15
average: ${preset:0.98, 0.995, 0}
validate_every: ${preset:125, 500, null}
