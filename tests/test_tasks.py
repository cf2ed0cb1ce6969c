"""Which task a model and a data set mean, and that nothing is learnt from the test split."""

import copy

import numpy as np
import pandas as pd
import pytest
import torch
from support import MODELS, cli, config, planned, tiny

from stgan_bench.config import catalogue, tasks
from stgan_bench.errors import UserError
from stgan_bench.runner.parts import data_makers
from stgan_bench.runner.run import Run


def test_the_rule(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "many.yaml").write_text("_tasks_: [graph, demand, links]")
    with catalogue.including([tmp_path]):
        assert [tasks.resolve(model, "many") for model in (None, "netgan", "dgan")] == ["graph", "graph", "demand"]
        assert tasks.resolve("last_value", "many", "links") == "links"
        for model, asked, message in (
            ("last_value", None, "task=demand or task=links"),
            ("dgan", "links", "dgan does not fit task=links"),
            ("flow", "series", "does not serve task=series"),
        ):
            with pytest.raises(UserError, match=message):
                tasks.resolve(model, "many", asked)


def test_one_file_serves_two_tasks(tmp_path):
    edges = np.random.default_rng(0).integers(60, size=(400, 3))
    pd.DataFrame(edges, columns=["source", "target", "time"]).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "mine/tuned/quick").mkdir(parents=True)
    (tmp_path / "mine/tuned/quick/configuration_custom_links_graph.yaml").write_text("# @package _global_\nseed: 7")
    words = ["data=custom_links", "data.path=a.csv", "preset=quick", "wandb.mode=disabled", "--config-dir", "mine"]
    assert "dropped" in cli("data", *words[:2], "task=graph", "data.split=1", cwd=tmp_path, check=True).stdout
    swept = cli("train", "-m", "model=configuration,last_value,copula", *words, cwd=tmp_path, check=True).stdout
    assert "copula with custom_links" in swept
    board = pd.read_csv(tmp_path / "outputs/leaderboards/local/leaderboard.csv")
    assert set(zip(board.task, board.model, strict=True)) == {("graph", "configuration"), ("links", "last_value")}
    assert list(tmp_path.glob("outputs/runs/*/configuration/*/seed7"))
    refused = cli("train", "model=configuration", "data.targets=3", *words, cwd=tmp_path).stderr
    assert "data.targets is a setting of the links task" in refused


def spoil(data, task):
    """Puts garbage where the test split was."""
    garbage = np.random.default_rng(1).integers
    match task:
        case "trajectories":
            data.scenes["test"].paths[:] = garbage(900, size=data.scenes["test"].paths.shape)
        case "mobility":
            data.days["test"][:] = garbage(900, size=data.days["test"].shape)
        case "embedding":
            data.edges["test"][:] = data.non_edges["test"][:] = garbage(9, size=data.edges["test"].shape)
        case "graph":
            data.edges["test"][:] = data.non_edges["test"][:] = garbage(9, size=data.edges["test"].shape)
            data.all_edges = np.r_[data.edges["train"], data.edges["validation"], data.edges["test"]]


def spoilt(settings, task):
    """Where the split is by time, the garbage is in the source, before anything is measured."""
    (read, reading), (split, splitting) = data_makers(settings.data).items()
    clean, source = split(read(**reading), **splitting), read(**reading)
    if task == "series":
        source.rows[clean._within(clean.starts["test"])] = np.random.default_rng(1).integers(900)
    elif task == "demand":
        source.counts[clean.targets["test"][0] :] = 900
    elif task == "forecast":
        source.rows[clean.targets["test"][0] :] = 900
    elif task == "imputation":
        source.rows[clean.roles == 2] = 900
    elif task == "anomalies":
        source.rows[clean.roles == 2] = 1
    elif task == "links":
        source.weights[source.snapshot >= clean.targets["test"][0]] = 900
    elif task in ("recommendation", "linking", "activities"):
        rows = clean.weeks["test"].rows
        source.hour[rows], source.category[rows], source.position[rows] = 0, 0, 9
        source.place[rows] = np.random.default_rng(1).integers(len(source.places), size=len(rows))
    else:
        spoil(data := copy.deepcopy(clean), task)
        return data
    return split(source, **splitting)


@pytest.mark.parametrize(
    ("model", "task", "extra"), [*((*pair, "seed=0") for pair in MODELS), ("gcngan", "links", "model.protocol=online")]
)
def test_garbage_in_the_test_split_changes_nothing_else(model, task, extra, tmp_path):
    clean = planned(tmp_path / "clean", *tiny(model, task, 3), extra)
    settings = config(*tiny(model, task, 3), extra, output_dir=tmp_path / "spoilt")
    other = Run(settings, spoilt(settings, task))
    assert task == "linking" or not np.array_equal(
        *(as_array(run.task.real(run.data, "test")) for run in (clean, other))
    )
    assert task != "linking" or clean.data.hash != other.data.hash  # whose answers are the users, and stay
    assert other.validate_only() == clean.validate_only()
    if clean.predictions:  # the first test target is predicted before it is seen
        known = clean.data.split["validation"] + 1
        torch.testing.assert_close(other.predictions[:known], clean.predictions[:known], atol=0, rtol=0)
    else:
        torch.testing.assert_close(other.model.state_dict(), clean.model.state_dict(), atol=0, rtol=0, equal_nan=True)


def as_array(samples):
    if isinstance(samples, dict):
        return next(samples[key] for key in ("samples", "edges", "next", "hour") if key in samples)
    return samples
