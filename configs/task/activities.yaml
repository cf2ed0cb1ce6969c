# @package data
_task_: activities
_revision_: 1
_offline_: toy_town
_baselines_: [markov]  # cheap enough to score beside each run
_out_: chains.csv  # suggested for `sample`
validation: 0.125  # the share of each user's training weeks that validates instead
