_target_: stgan_bench.tasks.graph.models.baselines.AdamicAdar
_about_: Common neighbours, weighted by their rarity
_revision_: 1
_tasks_: [graph]
_baseline_: true
