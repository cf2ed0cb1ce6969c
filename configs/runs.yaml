defaults:
  - hydra/command
  - _self_

output_dir: outputs  # whose runs are listed
merge: []  # more folders: other machines' outputs
only: {model: [], data: [], metric: [], task: [], preset: []}  # written model=a,b data=c metric=d

hydra:
  help:
    header: |
      List every run, with its status, progress, score and folder.

        stgan-bench runs
        stgan-bench runs model=gtgan,timegan data=energy metric=discriminative
