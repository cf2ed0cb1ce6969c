"""The real command, in a process of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from support import COMMAND, TINY_DATA, cli, planned, tiny

from stgan_bench.cli.arguments import Arguments
from stgan_bench.cli.main import COMMANDS
from stgan_bench.config import catalogue, compose
from stgan_bench.errors import UserError
from stgan_bench.records.record import Record

ROOT = Path(__file__).parent.parent
SINES = TINY_DATA["series"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("trian", "Did you mean train?"),
        ("train model=gtgn", "Did you mean gtgan"),
        ("train data=enrgy", "Did you mean energy?"),
        ("train preset=fast", "Choose from: paper, quick, standard."),
        ("train model=rcgan model.hiden=3", "Did you mean model.hidden"),
        ("train hidden=3", "Did you mean model.hidden?"),
        ("train modle=rcgan", "Did you mean model?"),
        ("train --model rcgan", "without dashes"),
        ("train rcgan", "key=value"),
        ("train seed=0,1", "Add -m"),
        ("train seed=-1", "seed=-1 is not possible"),
        ("train +sede=1", "Did you mean seed"),
        ("train wandb.mode=on", "'offline', 'online' or 'disabled'"),
        ("train model.hidden=0", "model.hidden=0 is not possible"),
        ("train -m model=rcgan model.hidden=8,-1", "model.hidden=-1 is not possible"),
        ("eval", "either run="),
        ("sample run=nowhere", "not a run folder"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(words, expected, tmp_path):
    result = cli(*words.split(), cwd=tmp_path)
    assert result.returncode != 0
    assert result.stderr.count("\n") == 1
    assert expected in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("+model.hiden=3", "Did you mean model.hidden"),
        ("model.cell=rnn", "'gru', 'lstm'"),
        ("model.generator_lr=nan", "finite"),
        ("model.betas=[0.5,1]", "less than 1"),
        ("data.window=1", "greater than or equal to 2"),
        ("data.holdout=0.2", "data.holdout=0.2 is not possible"),
        ("device=gpu", "choose auto, cpu, cuda"),
        ("device=cuda:99", "PyTorch sees"),
        ("++metrics.only=[detecton]", "Did you mean detection"),
    ],
)
def test_an_impossible_value_is_refused_before_any_work(setting, expected, tmp_path):
    with pytest.raises(UserError, match=expected):
        planned(tmp_path, *tiny("rcgan"), setting)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", ["--help", "train --help", "list", "runs", "train model=nope", "train model.nope=1"])
def test_looking_around_imports_nothing_heavy(words, tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *words.split()]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "stgan_bench.cli.main" in imported
    assert not imported & {"torch", "wandb", "numpy"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, tmp_path):
    assert command in cli("--help", cwd=tmp_path).stdout
    assert "--config-dir" in cli(command, "--help", cwd=tmp_path, check=True).stdout


def test_settings_merge_in_order(tmp_path):
    def model(*words):
        printed = cli("train", "model=gtgan", "--cfg", "job", *words, cwd=tmp_path, check=True).stdout
        return yaml.safe_load(printed)["model"]

    assert model("preset=paper", "data=energy")["iterations"] == 6000
    tuned = model("preset=paper", "data=stocks", "model.output=sigmoid")
    assert (tuned["iterations"], tuned["output"], tuned["scaling"]) == (8500, "sigmoid", "minmax")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tr", "train"),
        ("train model=timeg", "model=timegan"),
        ("train model=rcgan model.noi", "model.noise="),
        ("sample ov", "overwrite="),
    ],
)
def test_tab_completion(line, expected, tmp_path):
    assert cli("-sc", "query=bash", cwd=tmp_path, env={"COMP_LINE": f"stgan-bench {line}"}).stdout.split() == [expected]


def test_list_says_what_is_on_disk(tmp_path):
    (tmp_path / "stocks").mkdir()
    (tmp_path / "stocks" / "stock_data.csv").touch()
    lines = cli("list", cwd=tmp_path, env={"STGAN_DATA_DIR": str(tmp_path)}).stdout.splitlines()
    states = {line.split()[0]: " ".join(line.split()[1:3]) for line in lines if "=" in line}
    assert (states["data=stocks"], states["data=goog"]) == ("on disk", "built in")
    assert states["data=energy"].startswith("downloads")
    assert {f"model={name}" for name in catalogue.options("model")} <= set(states)


@pytest.mark.parametrize("path", ["a b,c=d (1)/数据", "~x's [1]", "${seed}", "C:\\data\\", "007", "null"])
def test_a_path_stays_the_text_that_was_typed(path):
    assert compose.settings("sample", Arguments.parse([f"out={path}"], []).overrides)["out"] == path


def test_train_sample_and_score_again(tmp_path):
    trained = cli("train", *tiny("rcgan"), "wandb.mode=disabled", "output_dir=my runs (ü), 1", cwd=tmp_path, check=True)
    assert "joint 6/6  0:00:00 left  discriminator" in trained.stdout
    assert "\x1b" not in trained.stdout
    report = tmp_path / trained.stdout.rpartition("Report: ")[2].strip()
    assert report.exists()

    run = f"run={report.parent}"
    cli("sample", run, "n=5", "out=new.csv", cwd=tmp_path, check=True)
    table = pd.read_csv(tmp_path / "new.csv")
    assert (list(table), len(table)) == (["sequence", "step", "wave_0", "wave_1"], 40)
    assert "overwrite=true" in cli("sample", run, "n=9", "out=new.csv", cwd=tmp_path).stderr
    assert pd.read_csv(tmp_path / "new.csv").equals(table)

    assert "mmd" in cli("eval", run, "metrics=mmd", cwd=tmp_path, check=True).stdout
    assert {"distance", "coverage", "mmd"} <= set(Record.read(report.with_name("result.json")).scores)


def test_samples_made_elsewhere_enter_the_leaderboard(tmp_path):
    cli("data", *SINES, "out=splits", cwd=tmp_path, check=True)
    assert np.load(tmp_path / "splits" / "train.npy").shape == (140, 8, 2)
    scored = cli(
        "eval",
        *SINES,
        "samples=splits/train.csv",
        "name=../=theirs",
        "metrics=quick",
        cwd=tmp_path,
        check=True,
    )
    assert "It copies: 100%" in scored.stdout
    assert "../=theirs (made elsewhere, copies, memorises)" in cli("leaderboard", cwd=tmp_path, check=True).stdout
    assert len(list(tmp_path.glob("outputs/runs/sines/*/*/seed0/result.json"))) == 1


def test_a_built_wheel_runs_outside_the_checkout(tmp_path):
    build = [
        sys.executable,
        "-m",
        "build",
        "--no-isolation",
        "--outdir",
        tmp_path,
        ROOT,
    ]  # the wheel, from the sdist
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    here = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "site")}}
    (tmp_path / "site/stgan_bench/configs/model/shuffle.yaml").rename(
        tmp_path / "site/stgan_bench/configs/model/shipped.yaml"
    )
    cli("train", "-m", "model=shipped", "preset=quick", *SINES, "wandb.mode=disabled", check=True, **here)
    assert "shipped" in (tmp_path / "outputs/leaderboards/local/leaderboard.html").read_text(encoding="utf-8")


def test_the_documented_own_model_sweeps_from_outside_the_checkout(tmp_path):
    shutil.copytree(ROOT / "docs" / "example", tmp_path / "mine")
    words = ["train", "--config-dir", "mine", "model=vae", *SINES, "preset=quick", "wandb.mode=disabled"]
    swept = cli(*words, "-m", "seed=0,1", "metrics=[quick,vae.RANGE_RATIO]", cwd=tmp_path, check=True)
    assert "2 jobs: 2 done." in swept.stdout
    board = pd.read_csv(tmp_path / "outputs/leaderboards/local/leaderboard.csv").set_index("metric")
    assert board.loc["range_ratio", ["model", "seeds"]].tolist() == ["vae", 2]
    assert board.loc["range_ratio", "mean"] == pytest.approx(1, abs=0.3)

    run = f"run={next(tmp_path.glob('outputs/runs/*/vae/*/seed0'))}"
    assert "name its folder with --config-dir" in cli("sample", run, cwd=tmp_path).stderr
    cli("sample", run, "--config-dir", "mine", cwd=tmp_path, check=True)
    [line] = cli(*words, "model.latnet=3", cwd=tmp_path).stderr.splitlines()
    assert line.startswith("Error: Unknown setting 'model.latnet'. Did you mean model.latent")
