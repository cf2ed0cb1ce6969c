"""Inside another program, which has its own Hydra, W&B run, environment and random state."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support import read_back

from stgan_bench.errors import UserError
from stgan_bench.runner import machine

PROGRAM = """
import argparse, json, os, random, sys
import hydra, numpy, sklearn, torch, wandb
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
import stgan_bench

argparse.ArgumentParser._check_help = lambda *_: None  # its own Hydra needs this on Python 3.14
ConfigStore.instance().store("train", {"width": 3})
torch.optim.SGD([torch.zeros(1)])  # as they load, scikit-learn and torch's optimisers set variables of their own

def state():
    return dict(os.environ), sys.path[:], random.getstate(), numpy.random.get_state()[1].tolist(), \\
        torch.get_rng_state().tolist(), torch.get_num_threads(), HydraConfig.get().job.name

def work(seed):
    before = state()
    run = stgan_bench.train("vae", "goog", {"model.iterations": 5}, preset="quick", config_dir=FOLDER, seed=seed)
    run.sample(2)
    print("same", [a == b for a, b in zip(before, state())], before[0].items() ^ os.environ.items())

@hydra.main(None, "train", version_base="1.3")
def main(config):
    work(0)
    with wandb.init(mode="offline", dir="theirs") as theirs:
        work(1)
        assert wandb.run is theirs
        wandb.log({"width": hydra.compose("train").width})

FOLDER = sys.argv.pop()
main()
"""


def test_a_program_keeps_its_hydra_its_run_and_its_environment(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "theirs").mkdir()
    command = [sys.executable, "program.py", Path(__file__).parent.parent / "docs" / "example"]
    environment = {name: value for name, value in os.environ.items() if name != "WANDB_MODE"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(f"same {[True] * 7}") == 2
    theirs = json.loads(read_back(tmp_path / "theirs", "summary"))["summary"]
    assert (theirs["width"], "distance" in theirs) == (3, False)
    assert "distance" in json.loads(read_back(next(tmp_path.glob("outputs/runs/*/*/*/seed1")), "summary"))["summary"]


def test_a_gpu_that_is_listed_and_cannot_be_used_is_not_taken(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert machine.pick_device("auto").type == "cpu"
    with pytest.raises(UserError, match="Try device=cpu"):
        machine.pick_device("cuda")


def test_reduced_precision_is_off_inside_and_back_afterwards(monkeypatch):
    backends = torch.backends
    kinds = [backends.cuda.matmul, backends.cudnn.conv, backends.cudnn.rnn, backends.mkldnn.matmul]
    monkeypatch.setattr(torch.cuda, "device", lambda device: torch.no_grad())  # the one call that needs a GPU
    torch.set_float32_matmul_precision("medium")
    try:
        with machine.computing(torch.device("cuda"), 1, deterministic=True):
            assert [kind.fp32_precision for kind in kinds] == ["ieee"] * 4
        assert [kind.fp32_precision for kind in kinds] == ["tf32", "tf32", "tf32", "bf16"]
        assert not torch.are_deterministic_algorithms_enabled()
    finally:
        torch.set_float32_matmul_precision("highest")
