_target_: stgan_bench.tasks.demand.models.baselines.Ridge
_about_: One linear model for all places, with its training errors as its spread
_revision_: 1
_tasks_: [forecast, demand]
_baseline_: true

history: 12  # the latest steps that it reads, beside those of a day and a week before
