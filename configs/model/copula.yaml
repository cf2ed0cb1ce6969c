_target_: stgan_bench.tasks.series.models.baselines.Copula
_about_: A Gaussian copula over the flattened window
_revision_: 2
_tasks_: [series]
_baseline_: true

scaling: quantile_normal  # of each feature
emphasis: none  # a filter along time: none, innovations or whitening
emphasis_scores: false  # whether the filtered values become normal scores
any_length: true  # whether it also fits the Gaussian process that drafts long series
