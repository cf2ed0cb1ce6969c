_target_: stgan_bench.sources.graphs.built_in.radios
_about_: Simulated radios that move in and out of range
_tasks_: [links]
size: 12
steps: 400
seed: 0
