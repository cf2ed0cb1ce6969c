_target_: stgan_bench.tasks.demand.models.stresnet.STResNet
_about_: ST-ResNet (Zhang et al., 2017), residual convolutions over recent, daily and weekly frames
_revision_: 1
_tasks_: [demand]

# ${preset:quick, standard, paper}
scaling: ${preset:centred, centred, minmax}
closeness: 3
period: 1
trend: 1
externals: true
filters: ${preset:16, 32, 64}
residual_units: ${preset:1, 2, 4}
batch_norm: false
batch_size: ${preset:16, 32, 32}
iterations: ${preset:500, 10000, 50000}
lr: ${preset:3e-3, 1e-3, 2e-4}
average: ${preset:0.95, 0.995, 0}
validate_every: ${preset:250, 500, 100}
patience: ${preset:null, null, 10}
