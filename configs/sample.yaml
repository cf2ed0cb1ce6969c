defaults:
  - hydra/command
  - _self_

run: null
n: null  # the task's own default
out: synthetic.csv
overwrite: false
input: null  # a file to continue, to fill or to check for anomalies; by default the run's own data
threshold: null  # the anomaly score above which an alarm is raised; by default 1
visited: null  # false recommends only places where the user has not been
draws: null  # true writes a forecast's draws, in place of their mean and quantiles
length: null  # steps of one continuous series, in place of windows
start: null  # the date of its first step, such as 2025-01-01
where: null  # values of static columns, 'where={unit:icu}', or the kind of day, 'where={weekday:sat,month:7}'
label: null  # the label of every sample
missing: null  # false fills the values that would be missing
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
        stgan-bench sample run=RUN_DIR start=2025-01-01 length=8760 out=year.csv
        stgan-bench sample run=RUN_DIR input=mine.csv out=answer.csv
