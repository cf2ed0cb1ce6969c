_target_: stgan_bench.tasks.series.models.occugan.OccuGAN
_about_: OccuGAN (Chen and Jiang, 2018), a dense GAN of whole days
_fidelity_: description
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_normal, quantile_normal, standard}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
noise: 32  # the size of the noise
width: 128  # of the hidden layers
steps_apart: false  # true shuffles each time of day among the training days
batch_size: 32  # examples in each update
iterations: ${preset:2000, 6000, 20000}  # of the last phase
generator_lr: ${preset:1e-3, 1e-3, 2e-4}  # the generator's learning rate
discriminator_lr: ${preset:1e-3, 1e-3, 2e-4}  # the discriminator's learning rate
betas: [0.5, 0.999]  # Adam's two decay rates
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.99, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 250, null}  # iterations between validation scores, which choose the weights
instance_noise: ${preset:0.5, 0.5, 0}  # the deviation of the noise on the discriminator's input
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
