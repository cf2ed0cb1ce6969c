_target_: stgan_bench.tasks.${data._task_}.models.baselines.Replay
_about_: Training examples drawn at random
_revision_: 1
_tasks_: [series, mobility, activities]
_baseline_: true
