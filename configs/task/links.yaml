# @package data
_task_: links
_revision_: 1
_offline_: toy_links
_baselines_: [last_value, window_mean]  # cheap enough to score beside each run
_out_: links.csv  # suggested for `sample`
targets: 50  # the last snapshots, which test
validation: 50  # those before them
history: 11  # the snapshots that a prediction may see
cap: null  # weights are cut off here
nodes: null  # keep only this many, the most active
