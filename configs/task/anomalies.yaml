# @package data
_task_: anomalies
_revision_: 1
_offline_: toy_pump
_baselines_: [zscore, pca, always]  # cheap enough to score beside each run
_out_: alarms.csv  # suggested for `sample`
_writes_: the scores and alarms
anomaly: null  # a column of labels, 1 for a fault. It only scores
train_rows: null  # the normal rows at the start of each recording; by default 70% of it
separate: null  # whether each id or file has a normal state of its own; by default, long ids do
