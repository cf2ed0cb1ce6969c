_target_: stgan_bench.tasks.series.models.forcing.Forcing
_about_: T-Forcing (Graves, 2013), a recurrent network trained to predict the next step
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}; no recipe was published for these data
scaling: ${preset:quantile_normal, quantile_normal, minmax}
cell: gru  # or lstm; gru_dt and gru_d take gaps
hidden: ${preset:32, 96, 24}
layers: ${preset:1, 1, 3}
components: ${preset:2, 4, 4}
professor_weight: 0
batch_size: ${preset:32, 64, 128}
iterations: ${preset:600, 15000, 50000}
lr: ${preset:1e-2, 2e-3, 1e-3}
average: ${preset:0.95, 0.995, 0}
validate_every: ${preset:300, 1000, null}
