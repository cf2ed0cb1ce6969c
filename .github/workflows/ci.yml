name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      PYTHON: python  # the one of the matrix, whatever .python-version says
    strategy:
      matrix:
        python: ["3.14", "3.15"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install the CPU build of PyTorch, which is a tenth of the size
        run: |
          python -m venv .venv
          .venv/bin/pip install --constraint constraints.txt --no-deps torch --index-url https://download.pytorch.org/whl/cpu
      - name: Install LaTeX and a Chinese font, for the tests of tables and figures
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends texlive-latex-base texlive-latex-recommended fonts-wqy-microhei
      - run: make lint
      - run: make test
      - run: make regression
      - if: ${{ !cancelled() && hashFiles('outputs/regression/leaderboards/local/regression.md') }}
        run: cat outputs/regression/leaderboards/local/regression.md >> "$GITHUB_STEP_SUMMARY"
