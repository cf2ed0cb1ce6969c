# What is left null comes from WANDB_MODE, WANDB_PROJECT and WANDB_ENTITY.
mode: null  # or else offline: nothing leaves the machine unasked
project: null  # or else stgan-bench
entity: null
