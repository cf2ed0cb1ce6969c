_target_: stgan_bench.tasks.series.models.flow.Denoiser
_about_: Ours, a diffusion model that corrects a Gaussian
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}; it has no paper, so `paper` trains for longer
scaling: quantile_normal
width: ${preset:32, 128, 128}
blocks: ${preset:1, 3, 3}
log_sigma: [-1.5, 1.6]  # the mean and deviation of ln σ in training
batch_size: ${preset:32, 64, 64}
iterations: ${preset:700, 14000, 60000}
lr: ${preset:1e-2, 3e-3, 3e-3}
weight_decay: 0.01
sampling_steps: ${preset:8, 32, 64}
average: ${preset:0, 0.995, 0.999}
validate_every: null
