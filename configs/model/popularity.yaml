_target_: stgan_bench.tasks.recommendation.models.baselines.Popularity
_about_: Places by their number of visitors
_revision_: 1
_tasks_: [recommendation]
_baseline_: true
