_target_: stgan_bench.tasks.links.models.baselines.WindowMean
_about_: The mean of the last snapshots
_revision_: 1
_tasks_: [links]
_baseline_: true
window: 10  # the snapshots that it reads
