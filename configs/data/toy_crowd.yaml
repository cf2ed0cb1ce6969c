_target_: stgan_bench.sources.tracks.built_in.toy_crowd
_about_: Simulated walkers who cross a square and avoid each other
_tasks_: [trajectories]
groups: 300
seed: 0
