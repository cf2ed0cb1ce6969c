_target_: stgan_bench.tasks.series.models.rcgan.RCGAN
_about_: RCGAN (Esteban et al., 2017), a recurrent generator against a recurrent discriminator
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_uniform, minmax}
cell: lstm  # gru_dt and gru_d take gaps
hidden: ${preset:32, 64, 100}
noise: ${preset:8, 4, 5}
sequence_noise: ${preset:8, 16, 0}  # noise channels that stay the same along a sequence
instance_noise: ${preset:0, 0.1, 0}  # the deviation of the noise added to all that the discriminator sees
batch_size: ${preset:64, 64, 28}
iterations: ${preset:1200, 15000, 50000}
discriminator_steps: 1
generator_lr: ${preset:2e-3, 5e-4, 1e-3}
discriminator_optimizer: ${preset:adam, adam, sgd}
discriminator_lr: ${preset:6e-3, 4e-3, 0.1}
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}
average: ${preset:0.98, 0.995, 0}
validate_every: ${preset:200, 1000, null}
