"""A run's folder: what it holds, when it is reused, and what it survives."""

import dataclasses
import errno
import json
import os
import subprocess
import sys
import time
from importlib import metadata

import pytest
from support import COMMAND, Heard, cli, interrupt_at, planned, tiny, weights

from stgan_bench import events
from stgan_bench.errors import Diverged, UserError
from stgan_bench.io.text import number
from stgan_bench.tasks.series.task import Series

pytestmark = pytest.mark.usefixtures("no_plots")
RCGAN = tiny("rcgan")
LONGER = [*tiny("rcgan", iterations=600), "model.validate_every=200", "wandb.mode=disabled"]


def test_the_folder_and_the_record_have_the_documented_form(tmp_path):
    run = planned(tmp_path, *RCGAN, "seed=3")
    run.execute()
    assert run.folder.path == tmp_path / "runs" / "sines" / "rcgan" / run.identity.config_id / "seed3"
    files = "config.yaml history.csv report.html result.json resume.pt samples.npz spec.json weights.safetensors"
    assert sorted(path.name for path in run.folder.path.iterdir()) == files.split()
    result = json.loads(run.folder.result.read_text())
    assert result["phases"]["joint"]["iterations"] == 6
    assert 0 < result["phases"]["joint"]["seconds"] < result["seconds"]["train"]
    assert (result["preset"], result["seed"], result["threads"]) == ("quick", 3, 1)
    assert result["split"] == {"train": 140, "validation": 20, "test": 40}
    assert result["versions"]["torch"] == metadata.version("torch")
    assert result["peak_memory_mb"] > 50
    assert run.folder.read_config() == run.config


def test_the_config_id_covers_what_training_depends_on_and_nothing_else(tmp_path):
    def config_id(*extra):
        return planned(tmp_path, *RCGAN, *extra).identity.config_id

    same = [
        "seed=1",
        "threads=2",
        "metrics=full",
        "wandb.project=other",
        "model.hidden=32.0",
        "data.holdout=1",
    ]
    assert config_id(*same) == config_id()
    assert (
        len(
            {
                config_id(),
                *map(config_id, ["model.hidden=9", "data.seed=1", "data.holdout=0", "data.split=1"]),
            }
        )
        == 5
    )
    assert not list(tmp_path.iterdir())


def test_seeds_differ_and_a_finished_run_is_reused(tmp_path):
    first, other = planned(tmp_path, *RCGAN), planned(tmp_path, *RCGAN, "seed=1")
    record = first.execute()
    other.execute()
    assert weights(first) != weights(other)
    written = first.folder.weights.stat().st_mtime_ns
    again = planned(tmp_path, *RCGAN).execute()
    assert again.used > record.used
    assert again.model_copy(update={"used": record.used}) == record
    assert first.folder.weights.stat().st_mtime_ns == written


def test_a_new_or_changed_metric_only_scores_again(tmp_path, monkeypatch):
    run = planned(tmp_path, *RCGAN)
    before, written = run.execute(), run.folder.weights.stat().st_mtime_ns
    changed = {"version": 2, "compute": lambda trial: {"coverage": 0.125}}
    metrics = [dataclasses.replace(m, **changed) if m.name == "coverage" else m for m in Series.metrics]
    monkeypatch.setattr(Series, "metrics", metrics)
    after = planned(tmp_path, *RCGAN, "++metrics.only=[forecast]").execute()
    assert after.scores == before.scores | {"coverage": 0.125, "forecast": after.scores["forecast"]}
    assert after.metrics["coverage"].version == 2
    assert run.folder.weights.stat().st_mtime_ns == written


def test_a_run_says_that_it_is_running_and_its_history_grows(tmp_path, monkeypatch):
    monkeypatch.setattr("stgan_bench.runner.run.FILING_SECONDS", 0)
    run, seen = planned(tmp_path / "outputs", *RCGAN), []

    def look(label, done):
        if label == "joint":
            record = run.folder.read_record()
            seen.append((record.status, record.progress, len(run.folder.read_history())))
        if (label, done) == ("joint", 3):
            listed = cli("runs", "model=rcgan", cwd=tmp_path, check=True).stdout
            assert listed.split()[-6:-1] == [run.config.revision, "0", "running", "50%", "–"]

    with events.listening(Heard(look)):
        record = run.execute()
    assert seen == [("running", done / 6, done) for done in range(1, 7)]
    listed = cli("runs", "metric=coverage", cwd=tmp_path, check=True).stdout.split()
    assert listed[-6:-1] == ["done", "100%", "distance", *map(number, map(record.scores.get, ["distance", "coverage"]))]
    assert tmp_path / listed[-1] == run.folder.path


def test_divergence_is_recorded_as_such(tmp_path):
    settings = [*RCGAN, "model.scaling=standard", "model.generator_lr=1e37"]
    for _ in range(2):
        with pytest.raises(Diverged, match="Training diverged"):
            planned(tmp_path, *settings).execute()
    assert planned(tmp_path, *settings).folder.read_record().status == "diverged"


def test_a_failure_in_scoring_keeps_the_training(tmp_path, monkeypatch):
    run = planned(tmp_path, *RCGAN)
    monkeypatch.setattr(run.scorer, "update", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run.execute()
    record, written = run.folder.read_record(), run.folder.weights.stat().st_mtime_ns
    assert (record.status, record.error) == ("failed", "ZeroDivisionError: division by zero")
    assert planned(tmp_path, *RCGAN).execute().status == "done"
    assert run.folder.weights.stat().st_mtime_ns == written


def test_a_full_disk_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    whole = planned(tmp_path / "whole", *RCGAN)
    whole.execute()
    with events.listening(interrupt_at(2)), pytest.raises(KeyboardInterrupt):
        planned(tmp_path, *RCGAN).execute()
    run = planned(tmp_path, *RCGAN)
    checkpoint = run.folder.checkpoint.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, events.listening(Heard(lambda *_: patch.setattr(os, "fsync", full))):  # noqa: SIM117
        with pytest.raises(OSError, match=r"No space left on device.*resume\.pt"):
            run.execute()
    assert run.folder.checkpoint.read_bytes() == checkpoint
    assert not list(run.folder.path.glob(".*"))
    planned(tmp_path, *RCGAN).execute()
    assert weights(run) == weights(whole)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_write_that_the_system_refuses_is_one_line(tmp_path):
    import resource

    result = cli(
        "train",
        *RCGAN,
        "wandb.mode=disabled",
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert result.returncode == 1
    assert result.stderr.startswith("Error: File too large: ")
    assert result.stderr.count("\n") == 1


def test_kill_then_two_processes_at_once_give_the_bits_of_an_undisturbed_run(tmp_path):
    whole, run = planned(tmp_path / "whole", *LONGER), planned(tmp_path / "outputs", *LONGER)
    whole.execute()
    command = [*COMMAND, "train", *LONGER, "device=cpu", "trainer.checkpoint_seconds=0.05"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as victim:
        while not run.folder.checkpoint.exists():
            assert victim.poll() is None
            time.sleep(0.01)
        victim.kill()
    assert run.folder.read_record().status == "interrupted"
    twins = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [twin.communicate()[0] for twin in twins]
    assert [twin.returncode for twin in twins] == [0, 0]
    assert sorted(("Resuming" in text, "finished already" in text) for text in outputs) == [
        (False, True),
        (True, False),
    ]
    assert weights(run) == weights(whole)
    assert run.folder.read_record().scores == whole.folder.read_record().scores


def test_without_held_out_data_there_are_no_held_out_scores(tmp_path):
    record = planned(tmp_path, *RCGAN, "data.holdout=0").execute()
    assert (record.validation, record.split["train"]) == (None, 200)
    assert set(record.scores) == {"copy_rate", "lost_columns"}


def test_a_config_can_name_only_a_model(tmp_path):
    with pytest.raises(UserError, match="not a subclass of Model"):
        planned(tmp_path, *RCGAN, "model._target_=pathlib.Path")
