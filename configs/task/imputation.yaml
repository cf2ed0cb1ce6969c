# @package data
_task_: imputation
_revision_: 1
_offline_: toy_road
_baselines_: [interpolation, gaussian]  # cheap enough to score beside each run
_out_: filled.csv  # suggested for `sample`
_writes_: the filled table
hide: like_gaps  # the shape of the values that are hidden for scoring: like_gaps, points, blocks or steps
share: 0.15  # of the held-out values that are hidden
target: []  # the columns to fill; by default all
draws: 20
one_unit: false  # true scores all columns in their own units, and not in deviations
