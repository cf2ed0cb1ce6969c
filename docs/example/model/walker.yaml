_target_: walker.Walker
_about_: An MLP that corrects constant velocity
_tasks_: [trajectories]

width: 128  # of the hidden layer
noise: 8  # the size of the noise
lr: 3e-3  # learning rate
batch_size: 32  # scenes in each update
iterations: ${preset:500, 5000, 5000}  # quick, standard, paper
validate_every: 250  # iterations between validation scores, which choose the weights
