"""A published result is true while its revision is current. These tests keep the revisions honest."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pins
import pytest
from support import planned, tiny

from stgan_bench.config import catalogue

ROOT = Path(__file__).parent.parent


def check(name):
    pinned, now = pins.read(name), pins.take(name)
    if pinned and pinned["revision"] == now["revision"]:
        lines = "\n".join(pins.moved(pinned, now)[:12])
        assert not lines, f"{name} trains differently, so raise _revision_ in its YAML file or its task's:\n{lines}"
        return
    before, after = ([int(part) for part in pin["revision"].split(".")] for pin in (pinned or now, now))
    assert all(old <= new for old, new in zip(before, after, strict=True)), "A revision never falls."
    assert not os.environ.get("CI"), "A new revision needs its pin: run this test outside CI, and commit the file."
    pins.write(name, now)


@pytest.mark.parametrize("name", pins.NAMES)
def test_a_model_trains_as_pinned(name):
    check(name)


@pytest.mark.parametrize("name", pins.DATA)
def test_data_is_split_as_pinned(name, public):
    entry = catalogue.entries("data")[name]
    for file in [entry["file"]] if "file" in entry else entry.get("files", {}).values():
        public(file["path"])
    check(name)


def test_no_pin_is_left_over():
    assert {file.stem for file in pins.FOLDER.iterdir()} == {*pins.NAMES, *pins.DATA}


class Checkout:
    """A copy of the code to edit."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("stgan_bench", "configs", "tests"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "released"))
        shutil.copy(ROOT / "pyproject.toml", folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), encoding="utf-8")

    def raise_revision(self, name):
        [line] = [line for line in (self.folder / name).read_text().splitlines() if line.startswith("_revision_")]
        self.edit(name, line, f"_revision_: {int(line.split()[1]) + 1}")

    def python(self, *words):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(["", "tests"]), "CI": ""}
        return subprocess.run(
            [sys.executable, *words], cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def pin_test(self, name):
        return self.python("-m", "pytest", f"tests/test_pins.py::test_a_model_trains_as_pinned[{name}]")


SERIES = "stgan_bench/tasks/series"
CHANGES = {  # the file, the edit, the pin that sees it, and the YAML file whose revision must rise
    "a loss weight": (f"{SERIES}/models/timegan.py", "+ 0.1 * ", "+ 0.2 * ", "timegan", "model/timegan"),
    "a preset value": ("configs/model/rcgan.yaml", "1200, 6000", "1200, 6001", "rcgan", "model/rcgan"),
    "a batching rule": (
        f"{SERIES}/windows.py",
        "randint(len(self), ",
        "randint(len(self) - 1, ",
        "rcgan",
        "task/series",
    ),
    "a validation score": (f"{SERIES}/metrics/distances.py", "LAGS = 4", "LAGS = 3", "copula", "task/series"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_fails_until_the_revision_rises(change, tmp_path):
    *edit, model, yaml = CHANGES[change]
    checkout = Checkout(tmp_path)
    checkout.edit(*edit)
    failed = checkout.pin_test(f"{model}-series")
    assert (failed.returncode, "trains differently" in failed.stdout) == (1, True)
    checkout.raise_revision(f"configs/{yaml}.yaml")
    assert checkout.pin_test(f"{model}-series").returncode == 0


ASK = "from support import *; run = planned('.', *tiny('rcgan')); print(run.identity.config_id, run.config.revision)"


def test_a_comment_retrains_nothing(tmp_path):
    checkout, run = Checkout(tmp_path), planned(tmp_path, *tiny("rcgan"))
    checkout.edit(
        f"{SERIES}/models/rcgan.py",
        "\nclass RCGAN(SeriesGAN[Settings]):\n",
        '\n\n# A note.\nclass RCGAN(SeriesGAN[Settings]):\n    """More."""\n',
    )
    checkout.edit("stgan_bench/runner/trainer.py", "The one training loop", "The loop")
    checkout.edit(f"{SERIES}/metrics/neighbours.py", "= 1000, 20", "= 999, 20")  # it validates nothing
    assert checkout.python("-c", ASK).stdout.split() == [run.identity.config_id, run.config.revision]


def test_renaming_and_moving_leave_published_records_current(tmp_path):
    checkout, run = Checkout(tmp_path), planned(tmp_path, *tiny("rcgan"))
    checkout.edit(f"{SERIES}/models/rcgan.py", "Settings]", "Recipe]")
    for old in ("class Settings", "settings: Settings"):
        checkout.edit(f"{SERIES}/models/rcgan.py", old, old.replace("Settings", "Recipe"))
    (tmp_path / SERIES / "models/rcgan.py").rename(tmp_path / SERIES / "models/conditional.py")
    checkout.edit("configs/model/rcgan.yaml", "models.rcgan.", "models.conditional.")
    assert checkout.pin_test("rcgan-series").returncode == 0
    config_id, revision = checkout.python("-c", ASK).stdout.split()
    assert config_id != run.identity.config_id
    assert revision == run.config.revision
