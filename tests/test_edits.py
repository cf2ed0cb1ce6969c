"""An edit trains a new run beside the old one, and no run is filed under code that did not train it."""

import importlib
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from support import COMMAND, TINY_DATA, Heard, cli, planned, tiny, wait_for

import stgan_bench
from stgan_bench import events
from stgan_bench.config import catalogue
from stgan_bench.runner import fingerprint

pytestmark = pytest.mark.usefixtures("no_plots")
EXAMPLE = Path(__file__).parent.parent / "docs" / "example"
VAE = ["model=vae", *TINY_DATA["series"], "preset=quick", "model.iterations=20", "wandb.mode=disabled"]


@pytest.fixture
def mine(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "mine")
    sys.modules.pop("vae", None)
    with catalogue.including([folder]):
        yield folder
    sys.modules.pop("vae", None)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def reloaded(folder, *extra):
    importlib.reload(importlib.import_module("vae"))
    return planned(folder, *VAE, *extra)


def shown(folder, **options):
    board = stgan_bench.get_leaderboard(folder, **options)
    return board[board.metric == "distance"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("vae.py", "10 * error", "20 * error", "vae changed"),
        ("model/vae.yaml", "latent: 16", "latent: 17", "A default changed"),
        ("tuned/quick/vae_sines.yaml", "lr: 2e-3", "lr: 3e-3", "A default changed"),
    ],
)
def test_an_edit_trains_beside_the_old_run_and_undoing_it_finds_that(name, old, new, cause, mine, tmp_path):
    (mine / "tuned/quick").mkdir(parents=True)
    (mine / "tuned/quick/vae_sines.yaml").write_text("# @package _global_\nmodel:\n  lr: 2e-3\n")
    first = [reloaded(tmp_path, f"seed={seed}") for seed in (0, 1)]
    scores = [run.execute().scores["distance"] for run in first]
    written, heard = first[0].folder.weights.stat().st_mtime_ns, Heard()

    edit(mine / name, old, new)
    with events.listening(heard):
        score = reloaded(tmp_path).execute().scores["distance"]
    assert heard.notes[0].startswith(cause)
    assert score != scores[0]
    assert shown(tmp_path)[["mean", "seeds", "variant"]].to_numpy().tolist() == [
        [score, 1, " ".join(first[0].config.variant)]
    ]
    assert shown(tmp_path, revisions="all")[["seeds", "rank"]].fillna(0).to_numpy().tolist() == [[1, 1], [2, 0]]

    edit(mine / name, new, old)
    again = reloaded(tmp_path)
    assert again.execute().scores["distance"] == scores[0]
    assert again.folder.weights.stat().st_mtime_ns == written
    assert shown(tmp_path)["mean"].tolist() == pytest.approx([np.mean(scores)])


def test_a_run_is_named_by_the_code_that_was_loaded(mine, tmp_path):
    importlib.import_module("vae")
    original = (mine / "vae.py").read_text()
    edit(mine / "vae.py", "10 * error", "20 * error")
    stale = planned(tmp_path, *VAE).identity
    assert reloaded(tmp_path).identity != stale
    (mine / "vae.py").write_text(original)
    assert reloaded(tmp_path).identity == stale


def test_a_later_setting_is_left_out_of_the_name_while_it_has_its_default(mine, tmp_path):
    edit(mine / "vae.py", "iterations: PositiveInt)", "iterations: PositiveInt, extra: int = 3)")
    ids = [reloaded(tmp_path, *extra).identity.config_id for extra in ([], ["+model.extra=3"], ["+model.extra=4"])]
    assert ids[0] == ids[1] != ids[2]


def test_the_name_covers_batching_and_validation_and_no_other_model_or_score(mine, tmp_path):
    def modules(run):
        return {name.removeprefix("stgan_bench.").removeprefix("tasks.series.") for name in run.identity.code_files}

    names = modules(planned(tmp_path, *tiny("rcgan")))
    assert {"runner.trainer", "windows", "data", "metrics.distances"} <= names
    assert not [
        name for name in names if any(part in name for part in ("timegan", "neighbours", "plots", "cli", "torch"))
    ]
    edit(mine / "vae.py", "Monitor(every=500)", 'Monitor(500, "coverage")')
    assert "metrics.neighbours" in modules(reloaded(tmp_path))


def test_the_name_follows_a_users_own_imports_even_late_ones(mine):
    (mine / "own_net.py").write_text("import torch\n\ndef build():\n    from own_layers import WIDTH\n")
    (mine / "own_layers.py").write_text("WIDTH = 1\n")
    importlib.invalidate_caches()
    assert list(fingerprint.modules(["own_net"])) == ["own_layers", "own_net"]
    (mine / "own_layers.py").write_text("WIDTH = 2\n")
    assert importlib.import_module("own_layers").WIDTH == 1


def test_an_edit_during_a_sweep_files_each_run_under_its_own_code(mine, tmp_path):
    before = reloaded(tmp_path).identity.config_id
    words = ["train", "--config-dir", "mine", *VAE, "-m", "seed=0,1", "sweep.slots=1"]
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as sweep:
        wait_for(lambda: list(tmp_path.glob("outputs/runs/*/*/*/seed0/log.txt")), sweep)
        edit(mine / "vae.py", "10 * error", "20 * error")
        assert "2 jobs: 2 done." in sweep.communicate()[0]
    after = reloaded(tmp_path / "alone", "seed=1")
    folders = sorted(tmp_path.glob("outputs/runs/*/*/*/seed?"), key=lambda folder: folder.name)
    assert [folder.parent.name for folder in folders] == [before, after.identity.config_id]
    assert all((folder / "log.txt").exists() for folder in folders)
    assert stgan_bench.load_run(folders[1]).scores == after.execute().scores


def test_the_gate_refuses_a_run_that_an_edit_has_made_stale(mine, tmp_path):
    reloaded(tmp_path / "outputs").execute()
    cli("leaderboard", "out=stored", cwd=tmp_path, check=True)
    gate = ["leaderboard", "against=stored"]
    assert cli(*gate, cwd=tmp_path).returncode == 0
    for name, old, new in (("vae.py", "10 * error", "11 * error"), ("model/vae.yaml", "1e-3", "2e-3")):
        edit(mine / name, old, new)
        result = cli(*gate, cwd=tmp_path)
        assert (result.returncode, "vae on sines is stale" in result.stdout) == (2, True)
        edit(mine / name, new, old)


def test_masked_names_and_other_dates_are_other_data_and_paths_stay_private(tmp_path):
    folder = tmp_path / "secret client"
    folder.mkdir()
    random, options = (
        np.random.default_rng(0),
        {"output_dir": tmp_path / "outputs", "progress": False, "wandb.mode": "disabled"},
    )
    edges, values = random.integers(10, 50, (150, 2)), random.normal(size=400).round(2)
    for prefix, start in (("person", "2020-01-01"), ("masked", "1990-01-01")):
        pd.DataFrame(np.strings.add(prefix, edges.astype(str)), columns=["source", "target"]).to_csv(
            folder / "it's.csv", index=False
        )
        pd.DataFrame({"date": pd.date_range(start, periods=400), "x": values}).to_csv(folder / "b.csv", index=False)
        graph = stgan_bench.train("configuration", "custom_graph", {"data.path": folder / "it's.csv"}, **options)
        series = stgan_bench.train(
            "copula", "custom_series", {"data.path": folder / "b.csv", "data.window": 4}, metrics="quick", **options
        )
        assert graph.sample().source.str.startswith(prefix).all()
    assert len(list(tmp_path.glob("outputs/runs/*/*/*"))) == 4

    cli("leaderboard", cwd=tmp_path, check=True)
    files = [file for file in tmp_path.glob("outputs/**/*") if file.is_file()]
    assert {file.name for file in files if b"secret" in file.read_bytes()} == {"config.yaml"}
    assert "metrics=quick" in series.record.command([0])
    words = shlex.split(graph.record.command([0]))[1:]
    again = cli(*words, f"output_dir={tmp_path / 'outputs'}", cwd=folder, check=True)
    assert "finished already" in again.stdout


def test_other_samples_under_one_name_are_kept_apart_and_seeds_share_a_row(tmp_path):
    options = {"output_dir": tmp_path, "progress": False, "wandb.mode": "disabled", "metrics": "quick"}
    data = {word.split("=")[0]: json.loads(word.split("=")[1]) for word in TINY_DATA["series"][1:]}
    samples = np.random.default_rng(0).uniform(0.5, 0.8, (3, 140, 8, 2))
    runs = [
        stgan_bench.score(x, "sines", "theirs", data, seed=seed, **options)
        for x, seed in zip(samples, (0, 0, 1), strict=True)
    ]
    assert len({run.path for run in runs}) == 3
    assert shown(tmp_path)["mean"].tolist() == pytest.approx([np.mean([run.scores["distance"] for run in runs[1:]])])


def test_the_workflow_for_a_users_repository_runs_as_written(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "models")
    steps = yaml.safe_load((EXAMPLE / "gate.yml").read_text())["jobs"]["gate"]["steps"]
    train, gate = (step["run"].split()[1:] for step in steps if step.get("run", "").startswith("stgan-bench"))
    cli(*train, cwd=tmp_path, check=True)
    cli("leaderboard", "out=baseline", cwd=tmp_path, check=True)
    assert "No regression." in cli(*gate, cwd=tmp_path, check=True).stdout
