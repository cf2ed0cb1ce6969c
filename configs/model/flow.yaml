_target_: stgan_bench.tasks.series.models.flow.Denoiser
_about_: Ours, a diffusion model that corrects a Gaussian
_fidelity_: ours
_revision_: 3
_longest_: ${preset:216, 48, null}  # the window up to which a preset keeps to its time
_tasks_: [series, forecast, demand, imputation]

# ${preset:quick, standard, paper}; it has no paper, so `paper` trains for longer
scaling: quantile_normal  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
any_length: true  # whether it also fits the Gaussian process that drafts long series
gaussian: cosine  # that it corrects; dense is exact, but takes at most 10,000 values in a window
masked: 0.3  # the share of training windows of which a random part is shown; 0 can only generate
gated_steps: true  # whether the network also shrinks or stretches each step from one time to the next
width: ${preset:32, 128, 128}  # of the hidden layers
blocks: ${preset:1, 3, 3}  # residual blocks
log_sigma: [-1.5, 1.6]  # the mean and deviation of ln σ in training
batch_size: ${preset:32, 64, 64}  # examples in each update
iterations: ${preset:700, 10000, 60000}  # of the last phase
lr: ${preset:1e-2, 3e-3, 3e-3}  # learning rate
weight_decay: 0.01  # pulls the weights towards 0
sampling_steps: ${preset:8, 24, 64}  # passes of the network for each sample
average: ${preset:0, 0.995, 0.999}  # decay of the moving average of the weights; 0 keeps the last
validate_every: null  # iterations between validation scores, which choose the weights
