_target_: stgan_bench.tasks.graph.models.cell.CELL
_about_: CELL (Rendsburg et al., 2020), a low-rank fit of the random walk's transitions
_fidelity_: code
_revision_: 1
_tasks_: [graph]

# ${preset:quick, standard, paper}
rank: 9  # of the matrix of logits
iterations: ${preset:40, 200, 200}  # of the last phase
lr: 0.1  # learning rate
weight_decay: 1e-6  # the paper's runs that stop by overlap use 1e-7
stop: validation  # or overlap
patience: 4  # validation scores without a new best, before training stops
overlap: 0.5  # the share of shared edges at which stop=overlap stops
validate_every: ${preset:10, 4, 2}  # iterations between validation scores, which choose the weights
