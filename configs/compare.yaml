defaults:
  - hydra/command
  - _self_

a: null  # a model, a model with its settings, or a run folder
b: null
output_dir: outputs  # whose runs are read
merge: []  # more folders: other machines' outputs, or their leaderboards
published: false  # true adds our published rows
only: {model: [], data: [], metric: [], task: [], preset: []}  # written data=c,d metric=e

hydra:
  help:
    header: |
      Say whether two models, variants or runs really differ.

        stgan-bench compare a=gtgan b=timegan
        stgan-bench compare a=gtgan b='gtgan model.hidden=8' data=stocks metric=distance
        stgan-bench compare a=RUN_DIR b=copula published=true
