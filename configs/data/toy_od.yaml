_target_: stgan_bench.sources.trips.built_in.toy_city
_about_: A simulated city with commuters, weekends and seasons
_tasks_: [mobility]
side: 4
days: 365
seed: 0
