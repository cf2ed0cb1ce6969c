# @package data
_task_: forecast
_folder_: demand
_revision_: 1
_offline_: toy_road
_baselines_: [historical_average, last_value, ridge]  # cheap enough to score beside each run
_out_: forecast.csv  # suggested for `sample`
_writes_: the forecast
horizon: 12  # steps ahead
lookback: null  # all that a forecast may see: a week or a day, if the data is long enough, and at least 24 steps
inside: false  # true keeps each history inside its own split
draws: 20
holidays: []
target: []  # the columns to forecast; by default all
known: []  # columns that are known ahead, such as prices or weather forecasts
graph: null  # a file that links the series: a matrix, an edge list or coordinates
one_unit: false  # true scores all columns in their own units, and not in deviations
