# @package data
_task_: series
_revision_: 1
_offline_: goog  # offered when a download fails
_baselines_: [copula, ar1]  # cheap enough to score beside each run
_out_: synthetic.csv  # suggested for `sample`
window: 24
whole_days: false  # true makes each window one day, from midnight
rate: null  # steps in a second, for the scores of signals, where the file does not say
holdout: true  # 0 trains on everything, as the papers do
split: 0  # which of the 20 rotations of the split
drop: 0  # the share of time steps hidden from the model
gaps: keep  # or skip: leave out windows in which values are missing
exact_bounds: false  # on your own data, true keeps the training extremes in the weights, which are then private
encode: false  # whether the model reads a table through the encoding, which the next two need
rules: false
calendar: false
