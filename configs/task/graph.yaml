_task_: graph
_offline_: toy_graph
split: 0  # the seed of the edge split
