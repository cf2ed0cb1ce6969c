_target_: stgan_bench.tasks.${data._task_}.models.baselines.Markov
_about_: The next visit from the latest one, by counting
_revision_: 1
_tasks_: [recommendation, activities]
_baseline_: true
