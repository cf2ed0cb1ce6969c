_target_: stgan_bench.tasks.series.models.crnngan.CRNNGAN
_about_: C-RNN-GAN (Mogren, 2016), an autoregressive generator against a bidirectional discriminator
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:quantile_uniform, quantile_uniform, minmax}
cell: lstm  # or gru; gru_dt and gru_d take gaps
hidden: ${preset:32, 64, 100}
layers: ${preset:1, 1, 2}
dropout: ${preset:0, 0, 0.5}
feature_matching: false
rest_below: ${preset:0, 0, 0.7}  # a network rests while its loss is below this share of the other's
batch_size: ${preset:32, 64, 20}
pretraining_iterations: ${preset:100, 500, 1000}
iterations: ${preset:600, 8000, 50000}
optimizer: ${preset:adam, adam, sgd}
generator_lr: ${preset:2e-3, 5e-4, 0.1}
discriminator_lr: ${preset:6e-3, 2e-3, 0.05}
weight_decay: ${preset:0, 0, 1e-4}
clip: 5
average: ${preset:0.98, 0.995, 0}
validate_every: ${preset:150, 500, null}
