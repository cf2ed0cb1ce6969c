_target_: stgan_bench.tasks.demand.models.stochastic_mlp.StochasticMLP
_about_: Ours, one small network for all places, trained on the CRPS
_fidelity_: ours
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}; it has no paper, so `paper` trains for longer
history: 12  # the steps that it reads
width: ${preset:48, 128, 192}  # of the hidden layers
layers: ${preset:2, 3, 3}  # that are hidden
embedding: 12  # the size of each place's learnt vector
dropout: 0.2  # how often a place's vector and the calendar are hidden in training
places_at_once: 32  # in each update
batch_size: ${preset:16, 32, 64}  # examples in each update
iterations: ${preset:1200, 9000, 40000}  # of training
lr: ${preset:1e-2, 4e-3, 3e-3}  # learning rate
lr_schedule: cosine  # constant or cosine
weight_decay: 0.05  # pulls the weights towards 0
average: ${preset:0, 0.995, 0.999}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:null, 1500, 2000}  # iterations between validation scores, which choose the weights
