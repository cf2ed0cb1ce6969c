defaults:
  - hydra/command
  - _self_

run: null
n: null  # the task's own default
out: synthetic.csv
overwrite: false
input: null  # a forecaster's history; by default the last one in the data
label: null  # for a conditional model
times: null  # for GT-GAN, in steps: times=[0,0.5,3.25]
clip: null  # false lets a series leave the range of its training data
seed: 0
device: auto
threads: 1

hydra:
  help:
    header: |
      Write synthetic data from a finished run, in real units. The file's ending chooses the format.

        stgan-bench sample run=RUN_DIR n=1000 out=synthetic.csv
