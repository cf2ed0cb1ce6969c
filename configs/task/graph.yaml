# @package data
_task_: graph
_revision_: 1
_offline_: toy_graph
_baselines_: [adamic_adar, dcsbm, restart_walk]  # cheap enough to score beside each run
_out_: graphs.csv  # suggested for `sample`
split: 0  # the seed of the edge split
