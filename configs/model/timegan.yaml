_target_: stgan_bench.tasks.series.models.timegan.TimeGAN
_about_: TimeGAN (Yoon et al., 2019), a GAN in the latent space of a recurrent autoencoder
_fidelity_: code
_revision_: 3
_longest_: ${preset:48, 96, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_normal, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:none, whitening, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
centred: ${preset:true, true, false}  # every network's input is moved from [0, 1] to [-1, 1]
cell: ${preset:lstm, lstm, gru}  # gru_dt and gru_d take gaps
hidden: ${preset:24, 32, 24}  # the width of the recurrent states
layers: ${preset:1, 1, 3}  # the supervisor has one fewer, and at least one
step_noise: null  # noise channels that are drawn anew at each step; null: as many as there are features
sequence_noise: ${preset:8, 16, 0}  # noise channels that stay the same along a sequence
instance_noise: ${preset:0, 0.2, 0}  # the deviation of the noise on the discriminator's input
batch_size: ${preset:64, 48, 128}  # examples in each update
autoencoder_iterations: ${preset:500, 1000, 50000}  # of the first phase
supervisor_iterations: ${preset:100, 300, 50000}  # of the second phase
iterations: ${preset:500, 3500, 50000}  # of the last phase
generator_steps: ${preset:1, 1, 2}  # for each of the discriminator's
lr: ${preset:1e-2, 3e-3, 1e-3}  # of the first two phases
generator_lr: ${preset:2e-3, 1e-3, 1e-3}  # the generator's learning rate
discriminator_lr: ${preset:4e-3, 2e-3, 1e-3}  # the discriminator's learning rate
joint_autoencoder_lr: ${preset:1e-4, 5e-5, 1e-3}  # the autoencoder's learning rate in the last phase
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}  # Adam's two decay rates
gamma: ${preset:1.0, 0.0, 1.0}  # the weight of the generator's own latents, beside the supervisor's
supervised_weight: ${preset:10, 0.1, 100}  # of the next-step loss
moment_weight: ${preset:10, 3, 100}  # of the gap in means and deviations
discriminator_threshold: 0.15  # the discriminator rests while its cross-entropy is below this
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:125, 500, null}  # iterations between validation scores, which choose the weights
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
