defaults:
  - /source/table@_here_
  - /source/trips@_here_
  - _self_

_target_: stgan_bench.sources.trips.own.flows
_about_: Your own trips, or a (days, n, n) array
_tasks_: [mobility]
