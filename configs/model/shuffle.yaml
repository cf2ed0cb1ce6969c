_target_: stgan_bench.tasks.series.models.baselines.Shuffle
_about_: Training windows with their time steps in random order
_revision_: 1
_tasks_: [series]
_baseline_: true
