_target_: stgan_bench.tasks.graph.models.baselines.Configuration
_about_: The input's degrees, rewired at random
_revision_: 1
_tasks_: [graph]
_baseline_: true
keep: 0  # the share of edges left in place
