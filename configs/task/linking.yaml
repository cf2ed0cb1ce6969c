# @package data
_task_: linking
_revision_: 1
_offline_: toy_town
_baselines_: [shared_places, nearest_profile]  # cheap enough to score beside each run
_out_: users.csv  # suggested for `sample`
_writes_: each week's likeliest users
validation: 0.125  # the share of each user's training weeks that validates instead
places: true  # false leaves only categories, weekdays and hours
