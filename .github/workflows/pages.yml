name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Install the CPU build of PyTorch, which is a tenth of the size
        run: |
          python -m venv .venv
          .venv/bin/pip install --constraint constraints.txt --no-deps torch --index-url https://download.pytorch.org/whl/cpu
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: outputs/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
