# @package data
_task_: demand
_revision_: 1
_offline_: toy_grid
_baselines_: [historical_average, last_value, ridge, poisson]  # cheap enough to score beside each run
_out_: forecast.csv  # suggested for `sample`
_writes_: the forecast
minutes: 60  # in a slot: a part of a day, or whole days, such as 10080 for a week
horizon: 1  # slots ahead
lookback_days: 7  # all that a forecast may see; with slots of several days, at least 12 slots
draws: 20
holidays: []
train_days: null  # trains on only so many days, the last before validation
source: null  # another grid, such as grid_taxi_nyc, from which regiontrans learns first
