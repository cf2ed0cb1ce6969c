_target_: stgan_bench.tasks.series.models.mixergan.MixerGAN
_about_: Ours, a relativistic GAN that corrects a Gaussian
_fidelity_: ours
_revision_: 3
_longest_: ${preset:216, 48, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}; it has no paper, so `paper` trains for longer
scaling: quantile_normal  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
width: ${preset:32, 96, 96}  # of the hidden layers
generator_blocks: ${preset:1, 3, 3}  # residual blocks
discriminator_blocks: ${preset:1, 2, 2}  # residual blocks
whitening_floor: 0.3  # whitening takes no deviation to be smaller
batch_size: ${preset:32, 64, 64}  # examples in each update
iterations: ${preset:500, 7000, 60000}  # of the last phase
generator_lr: ${preset:1e-3, 5e-4, 5e-4}  # the generator's learning rate
discriminator_lr: ${preset:4e-3, 2e-3, 2e-3}  # the discriminator's learning rate
betas: [0, 0.99]  # Adam's two decay rates
penalty_weight: ${preset:0.2, 3, 3}  # of the gradient penalty
penalty_every: 4  # iterations between gradient penalties
average: ${preset:0.98, 0.996, 0.999}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 1000, 2000}  # iterations between validation scores, which choose the weights
objective: relativistic  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the discriminator's input
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
