_target_: stgan_bench.tasks.demand.models.stgcn.STGCN
_about_: STGCN (Yu et al., 2018), blocks of temporal and graph convolutions
_fidelity_: code
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}
history: 12  # the steps that it reads
channels: ${preset:[4, 8, 8], [12, 16, 32], [32, 64, 128]}  # inside the blocks, and after the first and the second
feeds_back: ${preset:false, false, true}  # whether it forecasts one step, and feeds that back
from_last: ${preset:true, true, false}  # whether it forecasts the change from the last value
loss: ${preset:absolute, absolute, squared}  # absolute or squared
batch_size: ${preset:4, 8, 50}  # examples in each update
iterations: ${preset:300, 2000, 9000}  # of training
lr: ${preset:1e-2, 1e-2, 1e-3}  # learning rate
lr_schedule: cosine  # constant or cosine
weight_decay: ${preset:0.01, 0.01, 0}  # pulls the weights towards 0
average: ${preset:0, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:null, 400, 200}  # iterations between validation scores, which choose the weights
