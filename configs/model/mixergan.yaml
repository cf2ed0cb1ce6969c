_target_: stgan_bench.tasks.series.models.mixergan.MixerGAN
_about_: Ours, a relativistic GAN that corrects a Gaussian
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}; it has no paper, so `paper` trains for longer
scaling: quantile_normal
width: ${preset:32, 96, 96}
generator_blocks: ${preset:1, 3, 3}
discriminator_blocks: ${preset:1, 2, 2}
whitening_floor: 0.3  # whitening takes no deviation to be smaller
batch_size: ${preset:32, 64, 64}
iterations: ${preset:500, 12000, 60000}
generator_lr: ${preset:1e-3, 5e-4, 5e-4}
discriminator_lr: ${preset:4e-3, 2e-3, 2e-3}
penalty_weight: ${preset:0.2, 3, 3}
penalty_every: 4
average: ${preset:0.98, 0.996, 0.999}
validate_every: ${preset:250, 1000, 2000}
