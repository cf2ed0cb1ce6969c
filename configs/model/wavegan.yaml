_target_: stgan_bench.tasks.series.models.wavegan.WaveGAN
_about_: WaveGAN (Donahue et al., 2019), a convolutional Wasserstein GAN
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_uniform, minmax}
noise: ${preset:32, 100, 100}
channels: ${preset:16, 32, 64}
shuffle: 1
batch_size: ${preset:32, 64, 64}
iterations: ${preset:600, 10000, 20000}
critic_steps: ${preset:2, 3, 5}
lr: ${preset:2e-3, 5e-4, 1e-4}
penalty_weight: 10
average: ${preset:0.98, 0.995, 0}
validate_every: ${preset:200, 500, null}
