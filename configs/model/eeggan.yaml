_target_: stgan_bench.tasks.series.models.eeggan.EEGGAN
_about_: EEG-GAN (Hartmann et al., 2018), a Wasserstein GAN that grows in resolution
_fidelity_: code
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_normal, quantile_normal, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
noise: ${preset:64, 200, 200}  # the size of the noise
channels: ${preset:8, 12, 50}  # the width of the convolutions
kernel: ${preset:5, 9, 9}  # their length
stage_iterations: ${preset:50, 400, 20000}  # of each earlier stage; 0 trains at full length from the start
one_sided: true  # false takes the usual gradient penalty
batch_size: ${preset:16, 16, 64}  # examples in each update
iterations: ${preset:100, 1600, 20000}  # of the last phase
critic_steps: ${preset:1, 1, 5}  # for each of the generator's
lr: ${preset:1e-2, 7e-3, 1e-3}  # learning rate
objective: wasserstein_gp  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.95, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:50, 100, null}  # iterations between validation scores, which choose the weights
instance_noise: 0  # the deviation of the noise on the discriminator's input
conditioning: ${preset:cgan, cgan, none}  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
