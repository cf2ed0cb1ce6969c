_target_: stgan_bench.tasks.series.models.rcgan.RCGAN
_about_: RCGAN (Esteban et al., 2017), a recurrent generator against a recurrent discriminator
_fidelity_: code
_revision_: 2
_longest_: ${preset:48, 96, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_normal, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:none, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
cell: lstm  # gru_dt and gru_d take gaps
hidden: ${preset:32, 64, 100}  # the width of the recurrent states
noise: ${preset:8, 28, 5}  # the size of the noise
sequence_noise: ${preset:8, 16, 0}  # noise channels that stay the same along a sequence
instance_noise: ${preset:0, 0.3, 0}  # the deviation of the noise added to all that the discriminator sees
batch_size: ${preset:64, 64, 28}  # examples in each update
iterations: ${preset:1200, 6000, 50000}  # of the last phase
discriminator_steps: 1  # for each of the generator's
generator_lr: ${preset:2e-3, 2e-3, 1e-3}  # the generator's learning rate
discriminator_optimizer: ${preset:adam, adam, sgd}  # adam or sgd
discriminator_lr: ${preset:6e-3, 1e-3, 0.1}  # the discriminator's learning rate
betas: ${preset:[0.5, 0.99], [0.5, 0.99], [0.9, 0.999]}  # Adam's two decay rates
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:200, 500, null}  # iterations between validation scores, which choose the weights
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: cgan  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
