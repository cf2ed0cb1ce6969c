"""The manual's commands run, with a few iterations on small data; its notebook runs; and its links lead somewhere."""

import json
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from build_site import MARKDOWN
from support import SUITED_DATA, TINY_DATA, dataset

from stgan_bench.cli.main import dispatch
from stgan_bench.config import catalogue, compose, tasks
from stgan_bench.records.record import Record

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
pytestmark = pytest.mark.usefixtures("no_plots")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8").replace("\\\n", ""), re.DOTALL)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["stgan-bench"]]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """All that the manual takes a reader to have."""
    folder, random = tmp_path_factory.mktemp("reader"), np.random.default_rng(0)
    for name in ("mine", "models"):
        shutil.copytree(ROOT / "docs/example", folder / name)
    runpy.run_path(str(ROOT / "docs/example/wards.py"))["wards"](60).to_csv(folder / "wards.csv", index=False)

    hours = pd.DataFrame({"time": pd.date_range("2024-01-01", periods=1200, freq="h")})
    series = hours.assign(load=(np.sin(np.arange(1200) * np.pi / 12) + random.normal(0, 0.3, 1200)).round(2))
    series.assign(load=series["load"].mask(np.arange(1200) % 97 == 5)).to_csv(folder / "mine.csv", index=False)
    series.to_csv(folder / "today.csv", index=False)
    wards = pd.concat(
        series[:100].assign(id=n, unit=["icu", "ward"][n % 2], load=random.random(100).round(2)) for n in range(20)
    )
    wards.to_csv(folder / "units.csv", index=False)
    wards[:48].to_csv(folder / "recent.csv", index=False)

    times = pd.Timestamp("2019-01-01") + pd.to_timedelta(np.sort(random.integers(400 * 1440, size=20_000)), "min")
    north, east, to_north, to_east = 40 + random.random((4, len(times))).round(4) / 100
    pd.DataFrame({"time": times, "lat": north, "lon": east}).to_csv(folder / "calls.csv", index=False)
    ends = {"start_lat": north, "start_lng": east, "end_lat": to_north, "end_lng": to_east}
    (folder / "trips").mkdir()
    pd.DataFrame({"started_at": times, "ended_at": times} | ends)[:5000].to_csv(folder / "trips/2019.csv", index=False)
    pd.DataFrame(random.integers(50, size=(400, 2)), columns=["source", "target"]).to_csv(
        folder / "edges.csv", index=False
    )
    checkins = pd.DataFrame(dataset("data=toy_town", "data.users=10").weeks["train"].table()).drop(columns="week")
    checkins.to_csv(folder / "checkins.csv", index=False)
    for name in ("newcomer.csv", "unnamed.csv"):
        checkins[:20].assign(user="x").to_csv(folder / name, index=False)
    np.save(folder / "theirs.npy", dataset("data=goog").windows("test"))
    return folder


def small(words):
    """The same command with data that needs no download, and with few iterations."""
    given = dict(word.split("=", 1) for word in words if "=" in word)
    model, data = given.get("model"), given.get("data", "")
    if data and not data.startswith("custom_") and data not in ("goog", "labelled_sines"):
        task = tasks.resolve(model, data, given.get("task"))
        toy = SUITED_DATA.get(model, ["data=goog"] if task == "series" else TINY_DATA[task])
        words = [word for word in words if not word.startswith("data=")] + list(toy) + [f"task={task}"]
    if words[0] == "data":
        return words
    words = [*words, "wandb.mode=disabled", *["metrics=quick"] * (words[0] == "eval")]
    if words[0] == "eval":
        return words
    settings = compose.settings("train", [word for word in words[1:] if re.match("model=|data=|task=", word)])["model"]
    short = [f"model.{key}=2" for key in settings if key.endswith("iterations")]
    return [*words, "preset=quick", *short, *(f"model.{key}=500" for key in settings if key.endswith("walks"))]


def in_full(words):
    """The commands that stand for one of the manual's. A sweep is planned, and each of its models is trained once."""
    if "published=true" in words or words[0] not in ("train", "tune", "eval", "data"):
        return [words + ["steps=2", "cases=2"] * (words[0] == "robustness")]
    if words[0] == "tune":
        return [[*small([word for word in words if not re.match("trials|seeds", word)]), "trials=1"]]
    if "-m" not in words and not any(word.startswith("experiment=") for word in words):
        return [small(words)]
    words = [word for word in words if word != "sweep.dry_run=true"]
    first = [
        word if "[" in word else re.sub(r",.*|(?<==)range.*", lambda found: "0" * ("range" in found[0]), word)
        for word in words
    ]
    alone = [word for word in first if not re.match("-m$|model=|hydra", word)]
    models = [name for word in words if word.startswith("model=") for name in word[6:].split(",")]
    cheaply = ["data=goog", "seed=0", "preset=quick"]
    plan = [word for word in words if not re.match("data=|seed=", word)] + cheaply + ["sweep.dry_run=true"]
    return [plan, *(small([*alone, f"model={name}"]) for name in models)]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_every_command_runs(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "reader"))
    monkeypatch.setattr(sys, "argv", ["stgan-bench"])
    monkeypatch.setenv("HYDRA_FULL_ERROR", "1")
    if page.name == "synthetic.md":  # whose table has a static column
        Path("units.csv").replace("mine.csv")
    latest = ""
    for typed in commands(page):
        words = [word.replace("RUN_DIR", latest) for word in typed]
        with catalogue.including([Path("mine")]):
            steps = in_full(words)
        for step in steps:
            try:
                dispatch(step)
            except SystemExit as ended:
                assert not ended.code, step  # noqa: PT017 (most commands simply return)
            printed = capsys.readouterr().out
            latest = next(iter(re.findall(r"(?m)^Run: +(.+)$", printed)), latest)
            assert printed
        assert all(Path(word[4:]).exists() for word in words if word.startswith("out="))
    assert all(Record.read(file).status == "done" for file in Path().glob("outputs/runs/*/*/*/*/result.json"))


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WANDB_MODE", "disabled")
    names = {}
    for cell in json.loads((ROOT / "docs/tour.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert set(names["board"]["model"]) == {"stochastic_mlp", "gaussian", "copula"}
    assert names["forecaster"].scores["crps"] < names["baselines"]["last_value"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for address in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = address.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), address
        assert not anchor or f'id="{anchor}"' in MARKDOWN.render(target.read_text("utf-8")), address
