defaults:
  - hydra/command
  - _self_

output_dir: outputs  # whose runs are read
merge: []  # more folders: other machines' outputs, or their leaderboards
published: false  # true shows our published rows beside yours
only: {model: [], data: [], metric: [], task: [], preset: []}  # written model=a,b data=c metric=d
revisions: last  # all also shows what earlier code or earlier defaults trained
out: null  # by default <output_dir>/leaderboards/local
layout: boards  # or matrix: models against data sets, for each metric=
figures: null  # pdf or svg: the charts, and the models' samples side by side
against: null  # a stored leaderboard: exit 1 on a regression, and 2 if it cannot be compared

hydra:
  help:
    header: |
      Build tables and a page from run records, and check for regressions.

        stgan-bench leaderboard
        stgan-bench leaderboard data=stocks metric=discriminative figures=pdf
        stgan-bench leaderboard task=series layout=matrix metric=distance,discriminative
        stgan-bench leaderboard against=outputs/leaderboards/regression
