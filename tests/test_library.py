"""From a notebook: classes as models, and runs that start from other runs."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from support import Heard, planned, tiny

import stgan_bench
from stgan_bench import events
from stgan_bench.config.overrides import override
from stgan_bench.errors import UserError
from stgan_bench.tasks.series.models.rcgan import RCGAN

pytestmark = pytest.mark.usefixtures("no_plots")
EXAMPLE = Path(__file__).parent.parent / "docs" / "example"
FRAME = np.random.default_rng(0).normal(size=(100, 4, 2))
CELL = """
from stgan_bench.tasks.series.models.base import SeriesModel
import torch
SPREAD = {}
def noise(*shape): return SPREAD * torch.randn(shape)
class Noise(SeriesModel):
    def __init__(self, spec, shift: float = 0):
        super().__init__(spec, "standard")
        self.shift = shift
    def generate(self, n): return noise(n, self.window, self.features) + self.shift
"""


@pytest.fixture
def train(tmp_path):
    def call(*arguments, **options):
        return stgan_bench.train(*arguments, preset="quick", output_dir=tmp_path, progress=False, **options)

    return call


def test_a_class_from_a_cell_trains_again_only_when_it_changes(train, monkeypatch):
    monkeypatch.setitem(sys.modules, "notebook", notebook := type(sys)("notebook"))
    runs = []
    for spread in (1, 0.1, 1):
        exec(CELL.format(spread), vars(notebook))
        runs.append(train(notebook.Noise, FRAME, {"model.shift": 0.5}))
        assert runs[-1].sample(500).feature_0.std() == pytest.approx(spread, rel=0.15)
    assert runs[0].path == runs[2].path != runs[1].path
    assert (runs[0].record.model, "+model.shift=0.5" in runs[0].record.variant) == ("Noise", True)
    with pytest.raises(UserError, match=r"Did you mean model\.shift"):
        train(notebook.Noise, FRAME, {"model.shfit": 1})


def test_a_subclass_passes_its_parents_settings_on(train):
    class Wider(RCGAN):
        def __init__(self, spec, extra: int = 1, **kwargs):
            super().__init__(spec, **kwargs)
            self.extra = extra

    run = train(Wider, FRAME, {"model.iterations": 4, "model.hidden": np.int64(5), "model.extra": 3})
    assert (type(run.model), run.model.extra, run.model.generator.head.in_features) == (Wider, 3, 5)
    assert run.history.iteration.tolist() == [1, 2, 3, 4]
    assert not run.sample(2).equals(run.sample(2))
    assert run.sample(2, seed=1).equals(run.sample(2, seed=1))
    for n in (0, -1, 2.5):
        with pytest.raises(UserError, match="whole number"):
            run.sample(n)


def test_a_yaml_file_extends_a_built_in_one(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "narrow.yaml").write_text("defaults: [rcgan, _self_]\nhidden: 3\niterations: 2")
    assert train("narrow", FRAME, config_dir=tmp_path).model.generator.head.in_features == 3


def test_the_documented_forecaster_beats_constant_velocity(train):
    walker, plain = train("walker", "toy_crowd", config_dir=EXAMPLE), train("constant_velocity", "toy_crowd")
    assert walker.scores["ade_scene"] < 0.9 * plain.scores["ade_scene"]


def started(tmp_path, parent, *settings):
    run, heard = planned(tmp_path, *settings, override(f"init={parent.folder.path}")), Heard()
    with events.listening(heard):
        run.execute()
    return run, next(note for note in heard.notes if note.startswith("Starting"))


def test_a_run_starts_from_another(tmp_path):
    parent = planned(tmp_path, *tiny("rcgan"))
    parent.execute()
    same, note = started(tmp_path, parent, *tiny("rcgan", iterations=0))
    torch.testing.assert_close(same.model.state_dict(), parent.model.state_dict())
    assert note.endswith("All of them fit. Its scaler is kept.")
    assert same.folder.path != planned(tmp_path, *tiny("rcgan", iterations=0)).folder.path
    command = same.folder.read_record().command([0])
    assert str(tmp_path) not in command
    assert planned(tmp_path, *map(override, command.split()[2:])).folder.path == same.folder.path

    other, note = started(tmp_path, parent, *tiny("rcgan", iterations=0), "data.features=3")
    assert "generator.head.weight" in note
    assert note.endswith("fitted again, to this data.")
    assert other.model.generator.stack.weight_hh_l0.equal(parent.model.generator.stack.weight_hh_l0)

    for setting in ("data.split=1", "data.holdout=false"):
        (leaky := planned(tmp_path, *tiny("rcgan"), setting)).execute()
        with pytest.raises(UserError, match="test data"):
            started(tmp_path, leaky, *tiny("rcgan"))
    with pytest.raises(UserError, match="No weight"):
        started(tmp_path, parent, *tiny("wavenet"))


def test_another_fold_has_trained_on_the_test_recordings(tmp_path, public):
    public("eth_ucy")
    briefly = ["model=socialgan", "preset=quick", "model.iterations=0"]
    (parent := planned(tmp_path, *briefly, "data=hotel")).execute()
    with pytest.raises(UserError, match="test data"):
        started(tmp_path, parent, *briefly, "data=eth")
