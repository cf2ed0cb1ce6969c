# @package model
_target_: stgan_bench.tasks.demand.models.flow.Forecaster
_unused_: [scaling, emphasis, emphasis_gain, emphasis_floor, emphasis_scores, any_length]
history: ${preset:3, 4, 12}  # the steps that it reads
width: ${preset:32, 96, 128}
blocks: ${preset:1, 2, 3}
log_sigma: [-0.7, 1.2]
batch_size: ${preset:8, 16, 64}
iterations: ${preset:300, 2500, 60000}
sampling_steps: ${preset:6, 8, 32}
