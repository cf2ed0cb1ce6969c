_target_: stgan_bench.sources.trips.built_in.toy_grid
_about_: A simulated city with rush hours, weekends and weather
_tasks_: [demand]
side: 4
days: 56
seed: 0
