defaults:
  - hydra/command
  - tracking/wandb@wandb
  - _self_
  - model: timegan
  - task: null  # by default the data's own, or the only one that the model fits too
  - data: sines
  - metrics: standard
  - preset: standard
  - optional adapted: ${task}/${model}  # where a model has another class for this task
  - optional tuned: ${preset}/${model}_${data}
  - experiment: null
  - override hydra/sweeper: slots

init: null  # a finished run, whose weights this one starts from
seed: 0
device: auto  # a CUDA GPU if there is one
threads: 1
output_dir: outputs

trainer:
  checkpoint_seconds: 30
  cuda_graphs: auto  # on for the built-in models
  deterministic: false  # true gives the same bits on a GPU too, more slowly

sweep:
  dry_run: false
  jobs_per_gpu: 1
  slots: null  # at most this many jobs at once
  job_memory_gb: 1.5  # set aside for each job

hydra:
  sweep:
    dir: ${output_dir}/sweeps/${now:%Y%m%d-%H%M%S-%f}
  help:
    header: |
      Fit a model, then sample, score and report.

        stgan-bench train model=gtgan data=energy
        stgan-bench train model=timegan data=goog preset=quick model.hidden=32
        stgan-bench train -m model=timegan,gtgan data=stocks,energy seed=0,1,2

      model, data   `stgan-bench list` shows the choices; add one here to see its settings
      task          where the two fit in several ways
      preset        quick (30 s), standard (15 min on one core) or paper (the published recipe)
      metrics       quick, standard, full, or names: metrics=[detection,mmd]
      experiment    a whole study
