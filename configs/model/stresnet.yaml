_target_: stgan_bench.tasks.demand.models.stresnet.STResNet
_about_: ST-ResNet (Zhang et al., 2017), residual convolutions over recent, daily and weekly frames
_fidelity_: code
_revision_: 2
_tasks_: [demand]

# ${preset:quick, standard, paper}
scaling: ${preset:centred, centred, minmax}  # minmax, or centred: each cell less its mean
closeness: 3  # the latest frames that it reads
period: 1  # frames from earlier days
trend: 1  # frames from earlier weeks
externals: true  # whether it reads the calendar
filters: ${preset:16, 32, 64}  # of each convolution
residual_units: ${preset:1, 2, 4}  # in each branch
batch_norm: false  # whether the residual units have it
batch_size: ${preset:16, 32, 32}  # examples in each update
iterations: ${preset:500, 10000, 50000}  # of the last phase
lr: ${preset:3e-3, 1e-3, 2e-4}  # learning rate
average: ${preset:0.95, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 500, 100}  # iterations between validation scores, which choose the weights
patience: ${preset:null, null, 10}  # validation scores without a new best, before training stops
