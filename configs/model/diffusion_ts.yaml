_target_: stgan_bench.tasks.series.models.diffusion_ts.DiffusionTS
_about_: Diffusion-TS (Yuan and Qiao, 2024), a transformer that denoises a window into trend and seasons
_fidelity_: code
_revision_: 1
_longest_: ${preset:96, 96, null}  # the window up to which a preset keeps to its time
_tasks_: [series, imputation]

# ${preset:quick, standard, paper}
scaling: ${preset:standard, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:innovations, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: true  # whether the filtered values become normal scores
any_length: true  # whether it also fits the Gaussian process that drafts long series
width: ${preset:16, 64, 64}  # of the transformer
encoder_blocks: ${preset:1, 1, 2}  # of attention and an MLP
decoder_blocks: ${preset:1, 1, 2}  # each of which adds a trend and a season
levels: 500  # of noise
sampling_steps: ${preset:8, 20, null}  # deterministic steps; null takes a random one through every level
lr: ${preset:1e-2, 3e-3, 8e-4}  # the highest learning rate
lr_schedule: ${preset:cosine, cosine, plateau}  # after a warm-up
patience: 2000  # updates without a better loss, after which `plateau` halves the rate
batch_size: ${preset:32, 32, 128}  # examples in each update
iterations: ${preset:400, 4000, 10000}  # of training
average: ${preset:0, 0.99, 0.9995}  # decay of the moving average of the weights; 0 keeps the last
validate_every: null  # iterations between validation scores, which choose the weights
