defaults:
  - hydra/command
  - _self_

only: {task: [], model: [], data: []}  # written task=a model=b data=c

hydra:
  help:
    header: |
      Show the tasks, models and data sets, which data is on disk, and what fits what.

        stgan-bench list task=series
        stgan-bench list data=energy
        stgan-bench list model=gtgan
