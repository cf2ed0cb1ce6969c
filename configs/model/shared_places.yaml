_target_: stgan_bench.tasks.linking.models.baselines.SharedPlaces
_about_: The user who has been to most of a week's places
_revision_: 1
_tasks_: [linking]
_baseline_: true
