_target_: stgan_bench.tasks.demand.models.zgcnets.ZGCNETs
_about_: Z-GCNETs (Chen et al., 2021), a graph GRU that is gated by zigzag persistence
_fidelity_: code
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}
history: 12  # the steps that it reads
hidden: ${preset:8, 16, 64}  # the width of the recurrent states
layers: ${preset:1, 1, 2}  # of recurrent cells
embedding: ${preset:4, 4, 10}  # the size of each place's learnt vector
topology: ${preset:components, components, loops}  # what the image shows: components, loops, or constant for the ablation
threshold: ${preset:0.1, 0.1, 0.3}  # a link is kept if its places differ by at most this share of the step's largest gap
image_side: ${preset:32, 32, 100}  # in pixels
from_last: ${preset:true, true, false}  # whether it forecasts the change from the last value
loss: absolute  # absolute or squared
batch_size: ${preset:4, 8, 64}  # examples in each update
iterations: ${preset:200, 1600, 50000}  # of training
lr: ${preset:2e-2, 1e-2, 3e-3}  # learning rate
lr_schedule: ${preset:cosine, cosine, constant}  # constant or cosine
weight_decay: ${preset:0.01, 0.01, 0}  # pulls the weights towards 0
average: ${preset:0, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:null, 400, 200}  # iterations between validation scores, which choose the weights
