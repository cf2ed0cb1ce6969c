_target_: stgan_bench.tasks.trajectories.models.baselines.ConstantVelocity
_about_: The last step, repeated
_revision_: 1
_tasks_: [trajectories]
_baseline_: true
turn: 0  # the deviation, in degrees, of a random turn
