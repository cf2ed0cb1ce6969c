_target_: stgan_bench.tasks.demand.models.agcrn.AGCRN
_about_: AGCRN (Bai et al., 2020), a graph GRU that learns its graph and each place's weights
_fidelity_: description
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}
history: 12  # the steps that it reads
hidden: ${preset:8, 16, 64}  # the width of the recurrent states
layers: ${preset:1, 1, 2}  # of recurrent cells
embedding: ${preset:4, 4, 10}  # the size of each place's learnt vector
from_last: ${preset:true, true, false}  # whether it forecasts the change from the last value
loss: absolute  # absolute or squared
batch_size: ${preset:4, 8, 64}  # examples in each update
iterations: ${preset:300, 1600, 20000}  # of training
lr: ${preset:2e-2, 1e-2, 3e-3}  # learning rate
lr_schedule: ${preset:cosine, cosine, constant}  # constant or cosine
weight_decay: ${preset:0.01, 0.01, 0}  # pulls the weights towards 0
average: ${preset:0, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:null, 400, 200}  # iterations between validation scores, which choose the weights
