_target_: stgan_bench.tasks.trajectories.models.baselines.Linear
_about_: The least-squares line through the observed positions
_revision_: 1
_tasks_: [trajectories]
_baseline_: true
