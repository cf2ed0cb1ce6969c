_target_: stgan_bench.tasks.mobility.models.mogan.MoGAN
_about_: MoGAN (Mauro et al., 2022), a convolutional GAN on a day's origin-destination matrix
_revision_: 1
_tasks_: [mobility]

# ${preset:quick, standard, paper}
scaling: ${preset:log, log, none}  # of the counts, which are then standardised for each cell; or sqrt
blur: 1  # the width, in trips, of the noise added to real counts before they are scaled
noise: ${preset:32, 100, 100}
channels: ${preset:16, 32, 128}
generator_epsilon: ${preset:1e-5, 1e-5, 0.8}  # of batch norm
discriminator_channels: ${preset:8, 16, 16}
discriminator_epsilon: ${preset:null, null, 0.8}  # null: no batch norm
dropout: ${preset:0.1, 0.25, 0.25}
batch_size: ${preset:16, 32, 146}
iterations: ${preset:600, 4000, 24000}
generator_lr: ${preset:2e-3, 5e-4, 2e-4}
discriminator_lr: ${preset:2e-3, 5e-4, 2e-4}
betas: [0.5, 0.999]
weight_decay: ${preset:0, 0, 1e-4}
average: ${preset:0.98, 0.995, 0}
validate_every: ${preset:100, 250, null}
