_target_: stgan_bench.tasks.links.models.gcngan.GCNGAN
_about_: GCN-GAN (Lei et al., 2019), graph convolutions and an LSTM against a Wasserstein critic
_revision_: 2
_tasks_: [links]

# ${preset:quick, standard, paper}
protocol: ${preset:offline, offline, online}
window: ${preset:4, 5, 11}
gcn: ${preset:[8, 8], [32, 32, 16], [1]}  # offline only: the noise's width, then the layers'
fixed_noise: ${preset:0.9, 0.9, 0}  # offline only: the share of the noise that is the same in every draw
hidden: ${preset:32, 128, null}  # null: as many as there are nodes
critic: ${preset:[16], [128, 64], [1024]}
dropout: ${preset:0, 0.2, 0}
centred: ${preset:true, true, false}  # the output starts at each pair's mean weight
threshold: null  # smaller weights are no edge; null: the paper's 0.01 in 2,000, of the largest weight
batch_size: 16  # offline only
pretraining_iterations: ${preset:0, 0, 1000}
iterations: ${preset:1000, 5000, 4000}
pretraining_lr: 5e-3
lr: ${preset:3e-3, 1e-3, 1e-3}
weight_decay: ${preset:0, 1e-5, 0}
error_weight: ${preset:10, 10, 0}
clip: 0.01
average: ${preset:0.98, 0.99, 0}
validate_every: ${preset:250, 250, null}
