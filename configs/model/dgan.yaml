_target_: stgan_bench.tasks.demand.models.dgan.DGAN
_about_: D-GAN (Saxena and Cao, 2019), a variational ConvLSTM forecaster with a discriminator
_revision_: 1
_tasks_: [demand]

# ${preset:quick, standard, paper}; `paper` is our reading of the published description
scaling: ${preset:centred, centred, minmax}
history: ${preset:3, 3, 24}
filters: ${preset:[4], [8], [32, 16, 8, 4]}  # the generator has them in reverse
dense: ${preset:64, 512, 256}
latent: ${preset:16, 192, 64}
externals: true
external_filters: ${preset:[2], [2], [8, 4]}
external_latent: ${preset:8, 16, 16}
code: ${preset:64, 512, 128}
noise: 16
dropout: 0.4
batch_size: ${preset:16, 32, 32}
iterations: ${preset:600, 10000, 50000}
optimizer: adam  # or sgd
lr: ${preset:3e-3, 1e-3, 1e-3}
kl_weight: ${preset:1e-3, 1e-2, 1e-4}
kl_ramp: ${preset:200, 1000, 2000}  # iterations until the weight is whole
adversarial_weight: 1e-3
average: ${preset:0.95, 0.998, 0}
monitor: ${preset:crps, crps, rmse}
validate_every: ${preset:300, 500, 500}
