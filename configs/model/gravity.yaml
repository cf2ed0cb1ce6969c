_target_: stgan_bench.tasks.mobility.models.baselines.Gravity
_about_: The singly constrained gravity model, fitted to one training day at a time
_revision_: 1
_tasks_: [mobility]
_baseline_: true
