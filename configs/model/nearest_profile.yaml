_target_: stgan_bench.tasks.linking.models.baselines.NearestProfile
_about_: The user with the most similar categories and hours
_revision_: 1
_tasks_: [linking]
_baseline_: true
