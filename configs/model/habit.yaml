_target_: stgan_bench.tasks.recommendation.models.baselines.Habitual
_about_: The user's own places by their visits, and then the popular ones
_revision_: 1
_tasks_: [recommendation]
_baseline_: true
