_target_: stgan_bench.sources.timelines.buildings.solar_home
_about_: A year of one home's load and solar output (Ratnam et al., 2017)
_tasks_: [series]
_models_: {series: gridgan}
window: 48
whole_days: true
encode: true
calendar: true
file:
  path: ausgrid_home/data_2011-2012.csv
  url: https://raw.githubusercontent.com/pierre-haessig/ausgrid-solar-data/5bdbc2d4edd73e137667cdadd51ca6b6059fedbe/customer/12/data_2011-2012.csv
  sha256: 4292385624653d7cced9ae8da4fb039fa57a3f478ceae5dfee72c7ca77c3f00a
