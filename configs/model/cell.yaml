_target_: stgan_bench.tasks.graph.models.cell.CELL
_about_: CELL (Rendsburg et al., 2020), a low-rank fit of the random walk's transitions
_revision_: 1
_tasks_: [graph]

# ${preset:quick, standard, paper}
rank: 9
iterations: ${preset:40, 200, 200}
lr: 0.1
weight_decay: 1e-6  # the paper's runs that stop by overlap use 1e-7
stop: validation  # or overlap
patience: 4
overlap: 0.5
validate_every: ${preset:10, 4, 2}
