_target_: stgan_bench.tasks.series.models.crnngan.CRNNGAN
_about_: C-RNN-GAN (Mogren, 2016), an autoregressive generator against a bidirectional discriminator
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
cell: lstm  # or gru; gru_dt and gru_d take gaps
hidden: ${preset:32, 64, 100}  # the width of the recurrent states
layers: ${preset:1, 1, 2}  # of each recurrent stack
dropout: ${preset:0, 0, 0.5}  # the share of units that are dropped in training
feature_matching: false  # whether the generator matches the discriminator's features, in place of fooling it
rest_below: ${preset:0, 0, 0.7}  # a network rests while its loss is below this share of the other's
noisy_start: ${preset:false, true, false}  # whether the first fakes vary as much as emphasised data
batch_size: ${preset:32, 64, 20}  # examples in each update
pretraining_iterations: ${preset:100, 0, 1000}  # of the first phase, on the squared error alone
iterations: ${preset:600, 2500, 50000}  # of the last phase
optimizer: ${preset:adam, adam, sgd}  # adam or sgd
generator_lr: ${preset:2e-3, 2e-3, 0.1}  # the generator's learning rate
discriminator_lr: ${preset:6e-3, 1e-3, 0.05}  # the discriminator's learning rate
betas: [0.5, 0.99]  # Adam's two decay rates
weight_decay: ${preset:0, 0, 1e-4}  # pulls the weights towards 0
clip: 5  # the longest gradient
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:150, 250, null}  # iterations between validation scores, which choose the weights
objective: non_saturating  # the adversarial loss
instance_noise: ${preset:0, 0.3, 0}  # the deviation of the noise on the discriminator's input
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: none  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
