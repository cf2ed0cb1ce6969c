defaults:
  - hydra/command
  - _self_

hydra:
  help:
    header: Show the tasks, models and data sets, which data is on disk, and what fits what.
