defaults:
  - hydra/command
  - tracking/wandb@wandb
  - _self_
  - task: null  # by default the data's own
  - data: null
  - metrics: standard

run: null
data:
  path: null  # with run=, where its file is now
samples: null  # .npy, .npz or a table, in real units
name: null  # of their row in the leaderboard
seed: 0
device: auto
threads: 1
output_dir: outputs

hydra:
  help:
    header: |
      Score a run again, or score samples made elsewhere.

        stgan-bench eval run=RUN_DIR metrics=full
        stgan-bench eval run=RUN_DIR data.path=MOVED_FILE
        stgan-bench eval data=energy samples=theirs.npy name=theirs seed=0
