defaults:
  - /source/table@_here_
  - _self_

_target_: stgan_bench.sources.tracks.own.read
_about_: Your own recordings, a file for each
_tasks_: [trajectories]
min_pedestrians: 1
columns: []  # frame, pedestrian, x, y, where their names are not the usual ones
units: null  # metres, feet, pixels or degrees; by default degrees for columns named lon and lat, and else metres
metres_per_pixel: null
frame_rate: null  # frames in a second. With it, or with time stamps, tracks are resampled to a step of 0.4 s
