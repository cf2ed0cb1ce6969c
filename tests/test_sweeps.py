import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest
import torch
from support import COMMAND, TINY_DATA, cli, config, planned, tiny, wait_for, weights

from stgan_bench.cli import pool
from stgan_bench.cli.slots import slots_for
from stgan_bench.config import catalogue
from stgan_bench.records.record import Record

QUIET = ["wandb.mode=disabled", "device=cpu", "sweep.slots=2"]
RCGAN = [*tiny("rcgan", iterations=700), "model.validate_every=350", *QUIET]


def records(folder):
    return {record.seed: record for record in map(Record.read, folder.glob("outputs/runs/*/*/*/*/result.json"))}


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_sweep_survives_a_killed_job_and_ctrl_c(tmp_path):
    def training(seed):
        return next(tmp_path.glob(f"outputs/runs/*/*/*/seed{seed}/resume.pt"), None)

    words = ["train", *RCGAN, "-m", "seed=0,1,2", "trainer.checkpoint_seconds=0.05"]
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as sweep:
        log = wait_for(lambda: training(0), sweep).with_name("log.txt")
        psutil.Process(int(re.search(r"Process (\d+)", log.read_text())[1])).kill()
        wait_for(lambda: training(2), sweep)
        children = psutil.Process(sweep.pid).children(recursive=True)
        sweep.send_signal(signal.SIGINT)
        assert re.search(r"failed  rcgan on sines .* seed 0: Killed by SIGKILL", sweep.communicate()[0])
    assert sweep.returncode == 130
    assert children
    assert not [child for child in children if child.is_running()]
    assert (records(tmp_path)[0].status, records(tmp_path)[2].status) == ("failed", "interrupted")
    assert "out of memory" in records(tmp_path)[0].error

    assert "3 jobs: 3 done." in cli(*words, cwd=tmp_path, check=True).stdout
    assert "Resuming" in log.read_text()
    alone = planned(tmp_path / "alone", *RCGAN)
    assert alone.execute().scores == records(tmp_path)[0].scores
    assert weights(alone) == log.with_name("weights.safetensors").read_bytes()
    assert set(pd.read_csv(tmp_path / "outputs/leaderboards/local/leaderboard.csv").seeds) == {3}
    assert "0 left to run" in cli(*words, cwd=tmp_path, check=True).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_sigterm_to_every_process_saves_a_checkpoint(tmp_path):
    """As `timeout`, systemd and Slurm send it."""
    words = ["train", *tiny("rcgan", iterations=10**6), "model.validate_every=null", *QUIET, "-m"]
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, stdout=subprocess.PIPE) as sweep:
        history = wait_for(lambda: next(tmp_path.glob("outputs/runs/*/*/*/*/history.csv"), None), sweep)
        for process in (sweep, *psutil.Process(sweep.pid).children(), sweep):
            process.terminate()
            time.sleep(0.002)
        sweep.communicate()
    assert (sweep.returncode, records(tmp_path)[0].status) == (130, "interrupted")
    assert torch.load(history.with_name("resume.pt"))["position"]["iteration"] >= 100


@pytest.mark.parametrize(
    "launcher", [["joblib", "hydra.launcher.n_jobs=1"], ["submitit_local"]], ids=lambda words: words[0]
)
def test_another_launcher_runs_every_job(launcher, tmp_path):
    shutil.copytree(Path(__file__).parent.parent / "docs" / "example", tmp_path / "mine")
    words = ["model=vae", *TINY_DATA["series"], "preset=quick", "model.iterations=5", *QUIET, "--config-dir=mine"]
    result = cli(
        "train", "-m", *words, "model.lr=1e-3,1e37,2e-3", f"hydra/launcher={launcher[0]}", *launcher[1:], cwd=tmp_path
    )
    assert "3 jobs: 1 failed, 2 done." in result.stdout
    statuses = [Record.read(file).status for file in tmp_path.glob("outputs/runs/*/*/*/*/result.json")]
    assert sorted(statuses) == ["diverged", "done", "done"]


def test_a_diverged_job_costs_only_itself(tmp_path):
    settings = [*tiny("rcgan"), *QUIET, "model.scaling=standard", "model.generator_lr=1e-3,1e37"]
    result = cli("train", "-m", *settings, cwd=tmp_path)
    assert result.returncode == 1
    assert "2 jobs: 1 failed, 1 done." in result.stdout
    assert "0, 1 diverged" in (tmp_path / "outputs/leaderboards/local/leaderboard.md").read_text(encoding="utf-8")


def test_a_dry_run_lists_the_jobs_and_names_what_does_not_fit(tmp_path):
    (tmp_path / "mine" / "model").mkdir(parents=True)
    (tmp_path / "mine" / "model" / "other.yaml").write_text("_target_: none\n_tasks_: [graph]\n")
    words = ["train", "--config-dir", "mine", *TINY_DATA["series"], "sweep.dry_run=true"]
    lines = cli(*words, "-m", "model=copula,other,rcgan", "seed=range(2)", cwd=tmp_path, check=True).stdout.splitlines()
    assert "Skipped, as they do not fit: other with sines." in lines
    assert lines[-1] == "Dry run of 4 jobs: 4 queued."
    assert not (tmp_path / "outputs").exists()
    assert re.search("other does not fit sines.* These do: .*gtgan", cli(*words, "model=other", cwd=tmp_path).stderr)


@pytest.mark.parametrize("name", catalogue.options("experiment"))
def test_every_experiment_names_real_models_and_data(name):
    sweeper = catalogue.entries("experiment")[name]["hydra"]["sweeper"]
    for grid in sweeper.get("grids", [{}]):
        for group in ("model", "data"):
            assert set((sweeper["params"] | grid)[group].split(",")) <= set(catalogue.options(group))


@pytest.mark.parametrize(
    ("visible", "gpus", "settings", "expected"),
    [
        (None, 4, [], "0123"),
        (None, 8, ["sweep.jobs_per_gpu=2"], "0011223344556677"),
        ("7,2,5,4", 4, [], "2457"),
        ("7,2,5,4", 4, ["device=cuda:1", "sweep.jobs_per_gpu=3"], "222"),
        (None, 8, ["sweep.slots=3", "sweep.jobs_per_gpu=2"], "012"),
    ],
)
def test_each_job_sees_the_gpu_of_its_slot(visible, gpus, settings, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible) if visible else monkeypatch.delenv(
        "CUDA_VISIBLE_DEVICES", False
    )
    # Each job waits for all the others, so that they hold their slots at the same time.
    job = f"""import os, time
print(os.environ['CUDA_VISIBLE_DEVICES'])
open(os.path.join({str(tmp_path)!r}, str(os.getpid())), 'w')
while len([name for name in os.listdir({str(tmp_path)!r}) if name.isdigit()]) < {len(expected)}: time.sleep(0.02)"""
    monkeypatch.setattr(pool, "WORKER", [sys.executable, "-S", "-c", job])
    settings = config("device=auto", "sweep.job_memory_gb=0.001", *settings)
    workers = pool.Pool(slots_for(settings), lambda job: None)
    assert workers.size == len(expected)
    jobs = [pool.Job("", settings, tmp_path / f"log{index}") for index in range(len(expected))]
    workers.each(workers.run, jobs)
    assert "".join(sorted(job.line for job in jobs)) == expected


def test_on_rocm_each_job_sees_the_gpu_of_its_slot(monkeypatch):
    monkeypatch.setattr(torch.version, "hip", "7.0")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "5,3")
    assert [slot["HIP_VISIBLE_DEVICES"] for slot in slots_for(config("device=auto"))] == ["5", "3"]


def test_slots_are_as_many_as_memory_allows(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5 * 2**30, total=2**40))
    assert [len(slots_for(config("sweep.slots=16", f"sweep.job_memory_gb={gb}"))) for gb in (1.5, 99)] == [
        3,
        1,
    ]


def test_tune_starts_from_a_preset_that_its_log_scale_cannot_hold(tmp_path):
    space = "+search.instance_noise={low:0.1,high:1.0,log:true}"
    said = cli("tune", *tiny("timegan"), *QUIET, space, "trials=1", cwd=tmp_path, check=True).stdout
    assert 0.1 <= float(re.search(r"instance_noise=([\d.]+)", said)[1]) <= 1


def test_tune_survives_failed_trials_resumes_and_writes_what_train_takes(tmp_path):
    (tmp_path / "mine" / "search").mkdir(parents=True)
    (tmp_path / "mine" / "search" / "wild.yaml").write_text(
        "generator_lr: [1.0e+37, 0.01]\nhidden: {low: 2, high: 40}\n"
    )
    words = [
        "tune",
        *tiny("rcgan"),
        *QUIET,
        "model.scaling=standard",
        "--config-dir=mine",
        "search=wild",
        "seeds=2",
    ]
    first = cli(*words, "trials=2", cwd=tmp_path).stdout
    second = cli(*words, "trials=3", cwd=tmp_path, check=True).stdout
    assert "3 trials, 1 left to run" in second
    assert re.search(r"Trial \d failed .* diverged", first + second)
    assert not list(tmp_path.rglob("result.json"))

    number, best = re.search(r"Trial (\d) is the best, with a validation score of (\S+)\. ", second).groups()
    logs = [log.read_text().split()[-1] for log in sorted(tmp_path.rglob(f"trial{number}-seed*.txt"))]
    assert float(best) == pytest.approx(sum(map(float, logs)) / 2, rel=1e-3)
    cli(*shlex.split(second.splitlines()[-1])[1:], "wandb.mode=disabled", cwd=tmp_path, check=True)
    assert records(tmp_path)[0].validation == float(logs[0])


def test_the_command_that_tune_prints_trains_an_own_model(tmp_path):
    mine = shutil.copytree(Path(__file__).parent.parent / "docs" / "example", tmp_path / "my models")
    (mine / "search").mkdir()
    (mine / "search" / "vae.yaml").write_text("latent: [2, 3]\n")
    words = ["model=vae", *TINY_DATA["series"], "preset=quick", "model.iterations=5", *QUIET, f"--config-dir={mine}"]
    said = cli("tune", *words, "trials=1", cwd=tmp_path, check=True).stdout
    cli(*shlex.split(said.splitlines()[-1])[1:], "wandb.mode=disabled", cwd=tmp_path, check=True)
    assert records(tmp_path)[0].model == "vae"
