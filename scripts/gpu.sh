#!/usr/bin/env bash
# Every check and timing that needs a CUDA GPU. STGAN_DATA_DIR should hold the public data already.
set -euo pipefail
cd "$(dirname "$0")/.."
python -c "import torch; print(torch.__version__, torch.cuda.get_device_name())"
python -m pytest --numprocesses 8 tests/test_gpu.py
python scripts/bench.py peers --device cuda
