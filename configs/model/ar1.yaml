_target_: stgan_bench.tasks.series.models.baselines.AR1
_about_: Independent AR(1) noise, with each feature's own distribution and smoothness
_revision_: 1
_tasks_: [series]
_baseline_: true
