_target_: stgan_bench.tasks.series.models.ehrgan.EHRGAN
_about_: ehrGAN (Che et al., 2017), which makes labelled variants of real records
_fidelity_: description
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: standard  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
channels: ${preset:16, 24, 64}  # the width of the convolutions
code: ${preset:32, 64, 100}  # the size of a record's code
filters: ${preset:16, 24, 100}  # of the discriminator, at each of three widths
replaced: ${preset:0.3, 0.3, 0.5}  # the share of a code that noise replaces; 0 only rebuilds the record
adversarial_share: ${preset:0.5, 0.5, 0.1}  # of the generator's loss; the rest is the error of rebuilding
batch_size: 32  # examples in each update
iterations: ${preset:600, 4000, 20000}  # of the last phase
generator_lr: 1e-3  # the generator's learning rate
discriminator_lr: 2e-3  # the discriminator's learning rate
betas: [0.5, 0.999]  # Adam's two decay rates
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.95, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:200, 250, null}  # iterations between validation scores, which choose the weights
instance_noise: 0  # the deviation of the noise on the discriminator's input
