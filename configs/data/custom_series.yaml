defaults:
  - /source/table@_here_
  - _self_

_target_: stgan_bench.sources.timelines.own.read
_about_: Your own table, folder of recordings, .ts or .tsf file, or (N, T, D) array
_tasks_: [series]
window: null  # 24, or the length of an array's or a table's short sequences
id: []  # the column or columns that tell sequences apart
time: []  # one column; a date and a time of day; or the year, the month and so on
label: null  # a column with one label for each sequence
features: []  # by default, every other column of numbers
variable: null  # in a long table, the column that names each value's feature
rows: null  # steps, or sequences where each row is a whole one
timezone: null  # of local times, such as Europe/Berlin
step: null  # such as 10min or 1d; `row` takes the rows as evenly spaced
duplicates: refuse  # or mean, for rows with the same time
array: null  # which one of an .npz file
