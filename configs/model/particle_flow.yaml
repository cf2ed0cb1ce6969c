_target_: stgan_bench.tasks.demand.models.particle_flow.ParticleFlow
_about_: AGCGRU with a particle flow (Pal et al., 2021), a probabilistic state-space model
_fidelity_: code
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}; `paper` has the sizes as they are recalled
history: ${preset:3, 6, 12}  # the steps that it reads
hidden: ${preset:8, 16, 64}  # the width of the recurrent states
layers: ${preset:1, 1, 2}  # of recurrent cells
embedding: ${preset:4, 4, 10}  # the size of each place's learnt vector
supports: ${preset:2, 2, 3}  # powers of the learnt graph, the identity included
particles: 1  # in training; a forecast has one for each draw
from_last: ${preset:true, true, false}  # whether it forecasts the change from the last value
loss: likelihood  # likelihood, or the absolute error of the mean
batch_size: ${preset:4, 8, 64}  # examples in each update
iterations: ${preset:200, 1600, 20000}  # of training
lr: ${preset:2e-2, 1e-2, 1e-2}  # learning rate
lr_schedule: cosine  # constant or cosine
weight_decay: ${preset:0.01, 0.01, 0}  # pulls the weights towards 0
average: ${preset:0, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:null, null, 500}  # iterations between validation scores, which choose the weights
