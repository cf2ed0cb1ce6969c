_target_: stgan_bench.tasks.series.models.doppelganger.DoppelGANger
_about_: DoppelGANger (Lin et al., 2020), an LSTM that emits several steps at once against an MLP critic
_fidelity_: code
_revision_: 2
_longest_: ${preset:768, 216, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:standard, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:innovations, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: true  # whether the filtered values become normal scores
fake_attributes: ${preset:false, false, true}  # whether each window's range is generated first, with a critic of its own
steps_per_pass: ${preset:2, 1, 4}  # of the LSTM
noise: ${preset:8, 32, 5}  # the size of the noise at each pass
hidden: ${preset:32, 100, 100}  # the width of the generator
critic: ${preset:[64, 64], [200, 200], [200, 200, 200, 200]}  # the widths of each critic's layers
lr: 1e-3  # learning rate
objective: wasserstein_gp  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the critics' input
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
conditioning: cgan  # how labels are used: none, cgan, acgan or infogan
codes: 4  # how many labels infogan invents
noisy_start: ${preset:false, true, false}  # whether the first fakes vary as much as emphasised data
batch_size: ${preset:32, 64, 100}  # examples in each update
iterations: ${preset:1000, 5000, 15000}  # of training
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 250, null}  # iterations between validation scores, which choose the weights
