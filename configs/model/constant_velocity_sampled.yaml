_target_: stgan_bench.tasks.trajectories.models.baselines.ConstantVelocity
_about_: The last step, turned by a random angle and repeated
_revision_: 1
_tasks_: [trajectories]
_baseline_: true
turn: 25  # degrees
