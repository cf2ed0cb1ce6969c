"""What can be made again is made again, and the rest is named in one line."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from support import Heard, cli, interrupt_at, planned, tiny, weights

import stgan_bench
from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text
from stgan_bench.runner import memory

pytestmark = pytest.mark.usefixtures("no_plots")
RCGAN = tiny("rcgan")
ONLINE = [*tiny("gcngan", "links", 2), "model.protocol=online"]
SHARES = pytest.mark.parametrize("share", [0, 0.5])


def cut(file, share):
    os.truncate(file, int(share * file.stat().st_size))


@SHARES
@pytest.mark.parametrize(
    "names",
    [
        *(["samples.npz"], ["weights.safetensors"], ["spec.json"], ["latest.npz"], ["config.yaml"], ["result.json"]),
        *(["weights.safetensors", "resume.pt"], ["samples.npz", "resume.pt"]),
    ],
    ids=" ".join,
)
def test_train_makes_a_damaged_run_whole(names, share, tmp_path):
    first = planned(tmp_path, *ONLINE)
    record, expected, samples = first.execute(), weights(first), first.folder.read_samples()
    for name in names:
        cut(first.folder.path / name, share)
    run = planned(tmp_path, *ONLINE)
    assert not run.finished()
    again = run.execute()
    assert (again.scores, again.validation, weights(run)) == (record.scores, record.validation, expected)
    np.testing.assert_array_equal(run.folder.read_samples(), samples)
    assert run.finished()


@SHARES
def test_a_damaged_checkpoint_or_cache_costs_only_time(share, tmp_path):
    whole, heard = planned(tmp_path, *RCGAN).execute(), Heard()
    expected = planned(tmp_path / "other", *RCGAN, "seed=1").execute()
    with events.listening(interrupt_at(3)), pytest.raises(KeyboardInterrupt):
        planned(tmp_path, *RCGAN, "seed=1").execute()
    run = planned(tmp_path, *RCGAN, "seed=1")
    for file in (run.folder.checkpoint, *tmp_path.glob("cache/*")):
        cut(file, share)
    with events.listening(heard):
        record = run.execute()
    assert heard.notes == [f"{run.folder.checkpoint} is damaged. Training starts from the beginning."]
    assert (record.scores, record.real) == (expected.scores, whole.real)


@SHARES
def test_sample_and_eval_repair_what_they_need(share, tmp_path):
    trained = planned(tmp_path, *RCGAN)
    trained.execute()
    run, folder = stgan_bench.load_run(trained.folder.path), trained.folder
    table, samples = run.sample(3, seed=0), folder.read_samples()
    for file in (folder.weights, folder.spec, folder.samples):
        cut(file, share)
    pd.testing.assert_frame_equal(run.sample(3, seed=0), table)
    assert "mmd" in run.score(["mmd"], progress=False)
    np.testing.assert_array_equal(folder.read_samples(), samples)

    for file in (folder.weights, folder.checkpoint):
        cut(file, share)
    with pytest.raises(UserError, match=r"safetensors is damaged. It cannot be made again: .*resume.pt is damaged.$"):
        run.sample(3)


def test_one_bad_record_is_named_and_counted(tmp_path):
    runs = [planned(tmp_path / "outputs", *tiny("copula"), f"seed={seed}") for seed in range(2)]
    for run in runs:
        run.execute()
    cut(runs[1].folder.result, 0.5)
    for command in ("leaderboard", "runs"):
        said = cli(command, cwd=tmp_path, check=True).stdout
        assert "seed1/result.json is not a run record" in said.replace("\\", "/")
        assert "cannot be read: 1." in said
    assert set(pd.read_csv(tmp_path / "outputs/leaderboards/local/leaderboard.csv").seeds) == {1}


def test_the_draft_of_a_killed_process_goes_with_the_next_write(tmp_path):
    killed = (
        "import os, pathlib; from stgan_bench.io.atomic import writing\nwith writing(pathlib.Path('a')): os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path)
    assert [file.suffix for file in tmp_path.iterdir()] == [".partial"]
    write_text(tmp_path / "b", "")
    assert [file.name for file in tmp_path.iterdir()] == ["b"]


def test_moved_data_is_found_by_its_path_and_checked_by_its_hash(tmp_path):
    rows = np.random.default_rng(0).normal(size=(400, 2))
    np.save(tmp_path / "a.npy", rows)
    np.save(tmp_path / "other.npy", rows + 1)
    trained = planned(
        tmp_path, "model=copula", "data=custom_series", f"data.path={tmp_path}/a.npy", "data.window=4", "metrics=quick"
    )
    trained.execute()
    (tmp_path / "a.npy").rename(tmp_path / "moved.npy")
    run = stgan_bench.load_run(trained.folder.path)
    with pytest.raises(UserError, match=r"no longer at .*a\.npy\. eval takes data\.path="):
        run.score(["mmd"])
    with pytest.raises(UserError, match=r"other\.npy is now read differently"):
        run.score(["mmd"], {"data.path": tmp_path / "other.npy"})
    assert (
        "mmd" in cli("eval", f"run={run.path}", "data.path=moved.npy", "metrics=mmd", cwd=tmp_path, check=True).stdout
    )


@pytest.mark.parametrize("setting", ["hidden=100000", f"hidden={10**12}", f"hidden={10**30}", f"batch_size={10**13}"])
def test_too_little_memory_is_one_line_that_names_the_setting(setting, tmp_path):
    with pytest.raises(UserError, match=f"^There is not enough memory. Reduce model.{setting}; or else data.window"):
        planned(tmp_path, *RCGAN, f"model.{setting}").execute()


@pytest.mark.parametrize(
    ("membership", "limit"),
    [("0::/slurm/job/step", "slurm/job/memory.max"), ("4:cpu:/\n3:memory:/docker/a", "memory/memory.limit_in_bytes")],
)
def test_memory_is_that_of_the_control_group(membership, limit, tmp_path, monkeypatch):
    for name, text in {"cgroup": membership, limit: f"{2**30}\n", "slurm/job/step/memory.max": "max\n"}.items():
        write_text(tmp_path / name, text)
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    assert memory.available() < memory.total() == 2**30
    with pytest.raises(MemoryError), memory.weights_that_fit():
        torch.nn.Linear(10_000, 10_000)
