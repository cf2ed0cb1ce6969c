# @package data
_task_: graph
_revision_: 1
_offline_: toy_graph
split: 0  # the seed of the edge split
