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
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install the CPU build of PyTorch, which is a tenth of the size
        run: |
          python -m venv .venv
          .venv/bin/pip install --constraint constraints.txt --no-deps torch --index-url https://download.pytorch.org/whl/cpu
      - run: make lint
      - run: make test
      - run: make regression
      - if: ${{ !cancelled() && hashFiles('outputs/regression/leaderboards/local/regression.md') }}
        run: cat outputs/regression/leaderboards/local/regression.md >> "$GITHUB_STEP_SUMMARY"
