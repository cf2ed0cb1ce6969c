_target_: stgan_bench.tasks.series.models.gridgan.GridGAN
_about_: Grid-GAN (Zhang et al., 2018), whole days for a given month and weekday
_fidelity_: code
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_normal, quantile_normal, standard}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
noise: 100  # the size of the noise
width: ${preset:16, 32, 16}  # of the narrowest convolution
conditional: true  # false hides the month and the weekday
daily_scaling: ${preset:false, false, true}  # whether each day is standardised by itself
batch_norm: true  # in the discriminator
batch_size: 32  # examples in each update
iterations: ${preset:1000, 6000, 800}  # of the last phase
generator_lr: ${preset:1e-3, 1e-3, 1e-4}  # the generator's learning rate
discriminator_lr: ${preset:1e-3, 3e-4, 1e-4}  # the discriminator's learning rate
betas: [0.5, 0.999]  # Adam's two decay rates
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.97, 0.97, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 250, null}  # iterations between validation scores, which choose the weights
instance_noise: 0  # the deviation of the noise on the discriminator's input
