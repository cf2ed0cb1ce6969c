# @package data
_task_: trajectories
_revision_: 1
_offline_: toy_crowd
_baselines_: [constant_velocity, constant_velocity_sampled, linear]  # cheap enough to score beside each run
_out_: paths.csv  # suggested for `sample`
observed: 8
predicted: 12
min_pedestrians: 2  # in a scene
draws: 20  # best-of-20 takes the first 20, and kde_nll all
