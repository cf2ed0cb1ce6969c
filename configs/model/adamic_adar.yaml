_target_: stgan_bench.tasks.graph.models.baselines.AdamicAdar
_about_: Common neighbours, weighted by their rarity
_tasks_: [graph]
_baseline_: true
