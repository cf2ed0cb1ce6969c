# Copy this to .github/workflows/. See "The regression gate" in the manual.
name: Regression gate

on: [push, pull_request]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: pip install --no-deps torch --index-url https://download.pytorch.org/whl/cpu
      # It names stgan-bench at a fixed commit: stgan-bench @ git+URL@COMMIT
      - run: pip install --requirement requirements.txt
      - run: stgan-bench train --config-dir models model=vae data=goog preset=quick wandb.mode=disabled
      - run: stgan-bench leaderboard --config-dir models against=baseline
      - if: ${{ !cancelled() && hashFiles('outputs/leaderboards/local/regression.md') }}
        run: cat outputs/leaderboards/local/regression.md >> "$GITHUB_STEP_SUMMARY"
