defaults:
  - /task/series@_here_
  - /task/table@_here_
  - _self_

_target_: stgan_bench.tasks.series.own.OwnSeries
_about_: Your own table, or an (N, T, D) array
window: null  # 24, or the length of an array's or a table's short sequences
id: null  # the column that tells sequences apart
time: []  # one column, or a date and a time of day
label: null  # a column with one label for each sequence
features: []  # by default, every other column of numbers
step: null  # such as 10min or 1d; `row` takes the rows as evenly spaced
duplicates: refuse  # or mean, for rows with the same time
