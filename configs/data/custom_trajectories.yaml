defaults:
  - /task/trajectories@_here_
  - /task/table@_here_
  - _self_

_target_: stgan_bench.tasks.trajectories.data.OwnCrowd
_about_: Your own recordings, a file for each
min_pedestrians: 1
columns: []  # frame, pedestrian, x, y, where their names are not the usual ones
