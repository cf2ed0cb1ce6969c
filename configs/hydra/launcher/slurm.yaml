# stgan-bench train -m hydra/launcher=slurm hydra.launcher.partition=gpu hydra.launcher.gpus_per_node=1 ...
defaults:
  - submitit_slurm

name: stgan-bench
cpus_per_task: ${threads}
mem_gb: 4
timeout_min: 240
max_num_timeout: 20  # a job that runs out of time is queued again, and resumes
additional_parameters:
  requeue: true  # and so is one that is pre-empted
