_target_: stgan_bench.tasks.demand.models.baselines.HistoricalAverage
_about_: The training mean for that weekday and time of day
_revision_: 2
_tasks_: [demand, forecast]
_baseline_: true
