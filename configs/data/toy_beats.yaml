_target_: stgan_bench.sources.timelines.heartbeats.simulated
_about_: Simulated heartbeats in four classes
_tasks_: [series]
_models_: {series: simgan}
sequences: 2000
seed: 0
window: 72
