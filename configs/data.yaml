defaults:
  - hydra/command
  - _self_
  - task: null  # by default the data's own
  - data: null

out: null  # a folder for the exact splits
overwrite: false

hydra:
  help:
    header: |
      Download and describe a data set, and export its splits.

        stgan-bench data data=energy out=energy_splits
