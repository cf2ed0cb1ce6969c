defaults:
  - train
  - optional search: ${model}
  - _self_

trials: 40
seeds: 1  # averaged within each trial

hydra:
  help:
    header: |
      Search a model's settings on the validation split, with TPE. The same command resumes.

        stgan-bench tune model=timegan data=stocks trials=40
        stgan-bench tune model=rcgan data=stocks trials=20 seeds=2 model.iterations=5000
