_target_: stgan_bench.tasks.series.models.wavegan.WaveGAN
_about_: WaveGAN (Donahue et al., 2019), a convolutional Wasserstein GAN
_fidelity_: code
_revision_: 3
_longest_: ${preset:48, 96, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:none, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: ${preset:false, true, false}  # whether the filtered values become normal scores
noise: ${preset:32, 400, 100}  # the size of the noise
channels: ${preset:16, 48, 64}  # the width of the convolutions
shuffle: 1  # the largest shift of the phase shuffle
noisy_start: ${preset:false, true, false}  # whether the first fakes vary as much as emphasised data
batch_size: ${preset:32, 64, 64}  # examples in each update
iterations: ${preset:600, 2000, 20000}  # of the last phase
critic_steps: ${preset:2, 2, 5}  # for each of the generator's
lr: ${preset:2e-3, 1e-3, 1e-4}  # learning rate
penalty_weight: 10  # of the gradient penalty
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:200, 250, null}  # iterations between validation scores, which choose the weights
objective: wasserstein_gp  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the discriminator's input
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
