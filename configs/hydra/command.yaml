# @package _global_
# What every command shares: Hydra itself writes no files and no logs.
defaults:
  - override /hydra/hydra_logging: none
  - override /hydra/job_logging: none

hydra:
  run:
    dir: .
  output_subdir: null
  job:
    name: stgan-bench
  help:
    template: |
      ${hydra.help.header}
      Settings, written key=value:

      $CONFIG
      Flags:
        --cfg job         print the resolved settings and stop
        --config-dir DIR  add your own YAML files, and the Python files beside them; it may be repeated
        --hydra-help      Hydra's other flags
