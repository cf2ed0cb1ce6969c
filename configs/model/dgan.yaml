_target_: stgan_bench.tasks.demand.models.dgan.DGAN
_about_: D-GAN (Saxena and Cao, 2019), a variational ConvLSTM forecaster with a discriminator
_fidelity_: description
_revision_: 3
_tasks_: [demand]

# ${preset:quick, standard, paper}; `paper` has sizes of our own, since the published ones could not be checked
scaling: ${preset:centred, centred, minmax}  # minmax, or centred: each cell less its mean
history: ${preset:3, 3, 24}  # the slots that it reads
filters: ${preset:[4], [12], [32, 16, 8, 4]}  # the generator has them in reverse
dense: ${preset:64, 256, 256}  # the width of the encoders' dense layer
latent: ${preset:16, 96, 64}  # the size of the code of the history
externals: true  # whether it reads the calendar
external_filters: ${preset:[2], [2], [8, 4]}  # of the calendar's encoder
external_latent: ${preset:8, 16, 16}  # the size of the code of the calendar
code: ${preset:64, 256, 128}  # the size of the fused code
noise: 16  # the size of the noise
cell_noise: ${preset:2, 4, 0}  # channels of noise that each cell has of its own
draws: ${preset:2, 2, 1}  # of each forecast in training; with several, the reconstruction loss is their CRPS
from_ridge: ${preset:true, true, false}  # whether it forecasts the errors of the ridge baseline
dropout: 0.4  # the share of units that are dropped in training
batch_size: ${preset:16, 16, 32}  # examples in each update
iterations: ${preset:600, 4000, 50000}  # of the last phase
optimizer: adam  # or sgd
lr: ${preset:3e-3, 2e-3, 1e-3}  # learning rate
kl_weight: ${preset:1e-3, 1e-3, 1e-4}  # of the KL term
kl_ramp: ${preset:200, 500, 2000}  # iterations until the weight is whole
adversarial_weight: ${preset:1e-3, 0.02, 1e-3}  # of the adversarial loss
average: ${preset:0.95, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
monitor: ${preset:crps, crps, rmse}  # the validation score: rmse or crps
validate_every: ${preset:300, 500, 500}  # iterations between validation scores, which choose the weights
objective: least_squares  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the discriminator's input
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
