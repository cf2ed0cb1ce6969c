_target_: stgan_bench.sources.checkins.built_in.town
_about_: Simulated check-ins of people with habits
_tasks_: [recommendation, linking, activities]
_models_: {recommendation: aoserec, linking: adatttul, activities: iohmm_lstm}
users: 60
weeks: 20
seed: 0
