_target_: stgan_bench.tasks.${data._task_}.models.baselines.LastValue
_about_: The last observation, repeated
_revision_: 1
_tasks_: [demand, links]
_baseline_: true
