_target_: stgan_bench.sources.graphs.built_in.mesh1
_about_: Another preparation of the same mesh (Qin and Yeung, 2023)
_tasks_: [links]
cap: 2000
file:
  path: opentlp/data.zip
  url: https://raw.githubusercontent.com/KuroginQin/OpenTLP/05ea5ca95b12b0d30a38136a702e14c38ccea4dd/Matlab/data/data.zip
  sha256: 916d4ad4f37598b318901d3bb0e6f6890c9e14d30a507390f9258a8833419143
