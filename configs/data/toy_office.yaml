_target_: stgan_bench.sources.timelines.buildings.office
_about_: Simulated days of head counts in an office
_tasks_: [series]
_models_: {series: occugan}
days: 730
seed: 0
window: 24
whole_days: true
encode: true
calendar: true
