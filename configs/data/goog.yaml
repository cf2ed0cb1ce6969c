defaults:
  - /task/series@_here_
  - _self_

_target_: stgan_bench.tasks.series.sources.Goog
_about_: Google's daily share prices, 2004 to 2008, as matplotlib ships them
