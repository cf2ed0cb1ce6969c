"""The real client, offline, with each run read back from its log."""

import json
import platform
import subprocess
import sys

import pytest
from support import Heard, cli, planned, serving, tiny

from stgan_bench import events
from stgan_bench.record import Record


def read_back(folder, *words):
    [run] = folder.glob("wandb/offline-run-*")
    command = [sys.executable, "-m", "wandb", "leet", *words, str(run)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_sweep_logs_its_runs_and_its_leaderboard(tmp_path):
    cli("train", "-m", *tiny("timegan"), "seed=0,1", cwd=tmp_path, check=True)
    folders = sorted(tmp_path.glob("outputs/runs/*/*/*/seed?"))
    assert "wandb sync" in (folders[0] / "log.txt").read_text(encoding="utf-8")
    record, logged = Record.read(folders[0] / "result.json"), json.loads(read_back(folders[0], "summary"))
    assert logged["config"]["model"]["hidden"] == 24
    assert logged["summary"]["distance"] == record.scores["distance"]
    assert logged["summary"]["peak_memory_mb"] == record.peak_memory_mb
    assert logged["summary"]["machine/memory_mb"] > 50
    assert logged["summary"]["joint/iteration"] == logged["summary"]["autoencoder/iteration"] == 6

    everything = [read_back(folder, "inspect", "--json") for folder in folders]
    assert all(f"timegan-sines-{record.config_id}" in text for text in everything)  # the group
    assert "plots/densities" in everything[0]
    assert "plots/examples" not in everything[0]  # it shows real records
    assert f'"{platform.node()}"' not in everything[0]

    [table] = tmp_path.glob("outputs/sweeps/wandb/offline-run-*/files/media/table/*.json")
    assert {(row[2], row[8]) for row in json.loads(table.read_text())["data"]} == {("timegan", 2)}


def test_online_without_a_key_is_refused_before_training(tmp_path):
    with serving({}) as url:
        environment = {"HOME": str(tmp_path), "WANDB_BASE_URL": url}
        result = cli("train", *tiny("rcgan"), "wandb.mode=online", cwd=tmp_path, env=environment)
    assert result.returncode == 1
    assert "needs a key" in result.stderr
    assert not (tmp_path / "outputs").exists()


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("broken", ["wandb.init", "wandb.Run.log"])
def test_a_failure_in_wandb_loses_no_run(broken, tmp_path, monkeypatch):
    monkeypatch.setattr(broken, lambda *_, **__: 1 / 0)
    heard = Heard()
    with events.listening(heard):
        assert planned(tmp_path, *tiny("rcgan"), "wandb.mode=offline").execute().status == "done"
    assert [note for note in heard.notes if "Weights & Biases failed" in note] == [heard.notes[0]]
