defaults:
  - hydra/command
  - _self_

run: null
budgets: [0.01, 0.1, 1]  # lengths of the relative change; 0.1 is a tenth of one value, or a hundredth of a hundred
cases: 10  # test forecasts, each of one place
draws: 8  # whose mean is moved
steps: 60  # of each search
lr: 0.05  # the length of its first step
seed: 0
device: auto
threads: 1

hydra:
  help:
    header: |
      Measure how far small changes to a history move the forecasts of one of your runs.

        stgan-bench robustness run=RUN_DIR
