# @package data
_task_: recommendation
_revision_: 1
_offline_: toy_town
_baselines_: [popularity, markov, habit]  # cheap enough to score beside each run
_out_: places.csv  # suggested for `sample`
_writes_: each user's best places
validation: 0.125  # the share of each user's training weeks that validates instead
