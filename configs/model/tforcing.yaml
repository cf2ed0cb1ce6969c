_target_: stgan_bench.tasks.series.models.forcing.Forcing
_about_: T-Forcing (Graves, 2013), a recurrent network trained to predict the next step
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
cell: gru  # or lstm; gru_dt and gru_d take gaps
hidden: ${preset:32, 96, 24}  # the width of the recurrent states
layers: ${preset:1, 1, 3}  # of each recurrent stack
components: ${preset:2, 12, 4}  # of the Gaussian mixture
professor_weight: 0  # of the adversarial loss; 0 for none
batch_size: ${preset:32, 64, 128}  # examples in each update
iterations: ${preset:600, 3000, 50000}  # of the last phase
lr: ${preset:1e-2, 2e-3, 1e-3}  # learning rate
average: ${preset:0.95, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:300, 500, null}  # iterations between validation scores, which choose the weights
