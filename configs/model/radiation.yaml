_target_: stgan_bench.tasks.mobility.models.baselines.Radiation
_about_: The radiation model, from one training day at a time
_revision_: 1
_tasks_: [mobility]
_baseline_: true
