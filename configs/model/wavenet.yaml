_target_: stgan_bench.tasks.series.models.wavenet.WaveNet
_about_: WaveNet (van den Oord et al., 2016), dilated causal convolutions
_fidelity_: description
_revision_: 3
_longest_: ${preset:96, 216, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}; no recipe was published for these data
scaling: ${preset:quantile_normal, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:none, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: ${preset:false, true, false}  # whether the filtered values become normal scores
channels: ${preset:24, 48, 32}  # the width of the convolutions
components: ${preset:2, 12, 4}  # of the Gaussian mixture
batch_size: ${preset:32, 64, 128}  # examples in each update
iterations: ${preset:700, 2500, 50000}  # of the last phase
lr: ${preset:1e-2, 2e-3, 1e-3}  # learning rate
average: ${preset:0.95, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:350, 500, null}  # iterations between validation scores, which choose the weights
