_target_: stgan_bench.tasks.series.models.baselines.AR1
_about_: Independent AR(1) noise, with each feature's own distribution and smoothness
_revision_: 1
_tasks_: [series]
_baseline_: true

scaling: standard  # of each feature, before the filter
emphasis: innovations  # the filter along time
emphasis_scores: true  # whether the filtered values become normal scores
