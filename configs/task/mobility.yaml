# @package data
_task_: mobility
_revision_: 1
_offline_: toy_od
_baselines_: [gravity, radiation]  # cheap enough to score beside each run
_out_: days.csv  # suggested for `sample`
weekdays: []  # such as [sat,sun]; empty means all
months: []  # such as [6,7,8]
