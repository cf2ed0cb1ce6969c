_target_: stgan_bench.tasks.demand.models.regiontrans.RegionTrans
_about_: RegionTrans (Wang et al., 2018), a ConvLSTM that transfers from a city with more data
_fidelity_: description
_revision_: 1
_tasks_: [demand]

# ${preset:quick, standard, paper}
history: ${preset:3, 4, 6}  # the steps that it reads
filters: ${preset:8, 16, 32}  # of each ConvLSTM
layers: ${preset:1, 1, 2}  # of recurrent cells
source_iterations: ${preset:300, 1500, 20000}  # on data.source
transfer_weight: ${preset:0.3, 0.3, 0.75}  # of the gap to the matched regions' features; 0 is plain fine-tuning
batch_size: ${preset:8, 8, 32}  # examples in each update
iterations: ${preset:200, 600, 3000}  # on the target
lr: ${preset:1e-2, 5e-3, 1e-3}  # learning rate
target_lr: 1e-3  # the learning rate on the target, after a source
average: ${preset:0.9, 0.98, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: 100  # iterations between validation scores, which choose the weights
