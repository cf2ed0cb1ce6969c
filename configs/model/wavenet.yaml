_target_: stgan_bench.tasks.series.models.wavenet.WaveNet
_about_: WaveNet (van den Oord et al., 2016), dilated causal convolutions
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}; no recipe was published for these data
scaling: ${preset:quantile_normal, quantile_normal, minmax}
channels: ${preset:24, 64, 32}
components: ${preset:2, 4, 4}
batch_size: ${preset:32, 64, 128}
iterations: ${preset:700, 12000, 50000}
lr: ${preset:1e-2, 2e-3, 1e-3}
average: ${preset:0.95, 0.995, 0}
validate_every: ${preset:350, 1000, null}
