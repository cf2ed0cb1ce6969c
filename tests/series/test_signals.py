"""Brain and heart signals: their readers, models and scores."""

import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import torch.nn.functional as F
import wfdb
from scipy.integrate import solve_ivp
from support import CPU, dataset, own, planned, prepared, scored, tiny

from stgan_bench.contracts import SPLITS
from stgan_bench.errors import UserError
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.sources.timelines.heartbeats import ANGLES, WAVES, phases
from stgan_bench.tasks.series.metrics import classes
from stgan_bench.tasks.series.metrics.signals import band_powers, sliced_wasserstein
from stgan_bench.tasks.series.models.eeggan import doubled
from stgan_bench.tasks.series.models.simgan import euler_error
from stgan_bench.tasks.series.task import TASK

BEATS = ("data=toy_beats", "data.sequences=600", "data.window=24")
MACHINE = Machine(device="cpu", threads=1)


def test_bonn_has_its_published_moments_and_no_segment_is_in_two_splits(public):
    public("bonn_eeg/z.zip")
    whole = dataset.__wrapped__("data=bonn_eeg", "data.window=4097").source
    moments = {
        "Z": (-6.2608, 48.3390),
        "O": (-12.5133, 70.6820),
        "N": (-8.88, 59.3858),
        "F": (-6.2030, 90.3455),
        "S": (-4.7489, 341.1593),
    }
    for label, expected in moments.items():
        values = whole.rows.reshape(500, -1)[whole.labels == label]
        assert (len(values), values.mean(), values.std()) == pytest.approx((100, *expected), abs=1e-4)
    data = dataset("data=bonn_eeg")
    assert [len(set(data.owner[data.starts[split]])) for split in SPLITS] == [350, 50, 100]
    assert data.split == {"train": 1750, "validation": 250, "test": 500}


def test_mitbih_has_its_published_beats_and_tests_on_other_patients(public):
    public("mitbih/200.hea")
    data = dataset("data=mitbih")
    counts = pd.crosstab(data.source.people, data.source.labels)[list("NSVF")].to_numpy().tolist()
    assert counts == [
        [1742, 30, 826, 2],
        [1585, 2, 992, 372],
        [2620, 383, 1, 0],
        [2640, 28, 220, 362],
        [2045, 73, 473, 14],
        [398, 1382, 0, 0],
    ]
    beats = {split: data.owner[data.starts[split]] for split in SPLITS}
    assert [set(data.source.people[beats[split]]) for split in SPLITS] == [{1, 2, 4}, {1, 2, 4}, {0, 3, 5}]
    assert beats["validation"][:296].tolist() == list(range(2600 + 2655, 2600 + 2951))  # record 208's last tenth
    raw = np.fromfile(public("mitbih/200.dat"), np.uint8).reshape(-1, 3).astype(int)
    lead = raw[:, 0] + 256 * (raw[:, 1] % 16)
    notes = wfdb.read_annotations(public("mitbih/200.atr"))
    peak = next(step for step, symbol in zip(notes.sample, notes.symbol, strict=True) if symbol in "NV" and step >= 72)
    np.testing.assert_allclose(data.rows[:216, 0], (lead[peak - 72 : peak + 144] - 1024) / 200)


def record(folder, name, rate=50, leads=("I", "II"), annotated=True, every=5, first=0):
    """A spike at each second, which points down for every so many beats."""
    peaks = np.arange(1, 60) * rate
    values = np.random.default_rng(len(name)).normal(0, 0.02, (61 * rate, len(leads)))
    values[peaks] += np.where((first + np.arange(59)) % every, 1, -1)[:, None]
    settings = {"formats": ["16"] * len(leads), "channel_names": list(leads), "units": ["mV"] * len(leads)}
    wfdb.write_signals(folder / name, values, fs=rate, kind="physical", **settings)
    if annotated:
        symbols = np.where((first + np.arange(59)) % every, "N", "V").tolist()
        wfdb.write_annotations(folder / f"{name}.atr", wfdb.Annotation(name, "atr", peaks, symbols))


@pytest.mark.usefixtures("no_plots")
def test_own_records_become_labelled_beats_that_simgan_learns(tmp_path):
    (folder := tmp_path / "records").mkdir()
    record(folder, "a")
    record(folder, "bb", leads=("II", "V5"))
    words = "model=simgan", "preset=quick", "model.iterations=4", "data=custom_series", f"data.path={folder}"
    run = planned(tmp_path, *words)
    data = run.data
    assert (data.names, data.window, data.rate, data.spec.labels) == (["II"], 30, 50, ("N", "V"))
    starts = data.starts["train"]
    assert (np.sign(data.at(starts)[:, 10, 0]) == 1 - 2 * data.labels_at(starts)).all()
    assert "weights" in run.execute().real_records  # two patients are too few to hide among
    stored.export(run.folder, 3, tmp_path / "a.csv", 0, MACHINE, label="V")
    assert pd.read_csv(tmp_path / "a.csv")["label"].tolist() == ["V"] * 90
    assert own(folder, None, "data.rows=steps", name="a.hea").rows.shape == (3050, 2)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"rate": 100}, "different sampling rates"),
        ({"leads": ["V1"]}, "which are: none"),
        ({"annotated": False}, "b.hea has no .atr"),
    ],
)
def test_records_that_do_not_go_together_are_refused(other, message, tmp_path):
    record(tmp_path, "a")
    record(tmp_path, "b", **other)
    with pytest.raises(UserError, match=message):
        own(tmp_path, None, name="")


def test_a_record_without_its_signal_is_named(tmp_path):
    record(tmp_path, "a")
    shutil.move(tmp_path / "a.dat", tmp_path / "b.dat")
    with pytest.raises(UserError, match=r"Cannot read the record a\.hea"):
        own(tmp_path, None, name="a.hea")


def test_a_solution_of_the_hearts_equation_has_no_error():
    steps, (a, b) = 2000, np.array(WAVES["N"])

    def slope(time, z):
        delta = np.angle(np.exp(1j * (-2.0018 + 2 * np.pi * time))) - ANGLES
        return -(a * delta * np.exp(-(delta**2) / (2 * b**2))).sum() - z + 0.005 * np.sin(np.pi * time * steps / 720)

    beat = solve_ivp(slope, (0, 1), [0.0], t_eval=np.arange(steps) / steps, max_step=1e-3).y
    errors = [
        euler_error(torch.tensor(beat), torch.tensor(np.array([[*WAVES[kind], ANGLES]])), torch.tensor(phases(steps)))
        for kind in "NV"
    ]
    assert errors[0] < 0.01 * errors[1]


def test_many_records_are_split_whole_and_a_class_of_one_patient_is_private(tmp_path):
    for number in range(12):
        record(tmp_path, f"r{number}", every=5 if number else 99)
    data = own(tmp_path, None, name="")
    assert sorted(len(set(data.source.people[data.owner[starts]])) for starts in data.starts.values()) == [1, 2, 9]
    assert not data.private
    for number in range(1, 12):
        record(tmp_path, f"r{number}", every=99 if number > 1 else 5, first=1)
    record(tmp_path, "r0", every=99, first=1)
    assert "weights" in own(tmp_path, None, name="").private
    assert not own(tmp_path, None, name="r5.hea").spec.labels


@pytest.mark.parametrize("labels", ["FM", "YN", "NZOFS"])
def test_simgan_declines_labels_that_are_no_heartbeats(labels, tmp_path):
    np.savez(tmp_path / "a.npz", x=np.random.default_rng(0).random((100, 8, 1)), y=np.resize(list(labels), 100))
    with pytest.raises(UserError, match="needs heartbeats"):
        prepared("model=simgan", "data=custom_series", f"data.path={tmp_path / 'a.npz'}", "data.label=y")


def test_upsampling_is_linear_interpolation():
    x = torch.randn(2, 3, 7)
    torch.testing.assert_close(doubled(x), F.interpolate(x, scale_factor=2, mode="linear"))


@pytest.mark.parametrize(("window", "lengths"), [(768, [24, 48, 96, 192, 384]), (101, [25, 50]), (5, [])])
def test_eeggan_grows_by_doubling_and_blends_each_block_in(window, lengths):
    model, train, _ = prepared(*tiny("eeggan"), f"data.window={window}")
    *stages, last = model.phases(train)
    assert [stage.name for stage in stages] == [f"length_{length}" for length in lengths]
    for update in (update for phase in (*stages, last) for update in phase.updates):
        update.step(update.draw())
    assert model.sample(3).shape == (3, window, 2)
    z = torch.randn(2, model.settings.noise)
    for stage in range(1, model.stages):
        torch.testing.assert_close(
            model.generator(z, stage, torch.zeros(())), doubled(model.generator(z, stage - 1, None))
        )


def test_eeggans_penalty_is_one_sided_and_scaled_by_the_critics_lead():
    model, slopes = prepared(*tiny("eeggan"))[0], torch.tensor([0.5, 3.0])
    assert model.scaled_penalty(slopes, torch.tensor(1.0), torch.tensor(-1.0)).tolist() == [0, 8]
    assert (10 * model.scaled_penalty(slopes, torch.tensor(1.0), torch.tensor(2.0))).tolist() == pytest.approx(
        [0.009] * 2
    )


def test_a_sine_has_half_its_squared_amplitude_in_its_own_band():
    powers = band_powers(4 * np.sin(2 * np.pi * 10 * np.arange(512) / 128)[None, :, None], 128)
    assert powers.pop("alpha") == pytest.approx(10 * np.log10(8), abs=0.01)
    assert max(powers.values()) < -40


def test_a_shift_has_the_sliced_distance_of_its_mean_projection():
    x = np.random.default_rng(0).normal(size=(50, 3, 1))
    assert sliced_wasserstein(x, x + np.array([[2.0], [0], [0]])) == pytest.approx(
        1, rel=0.1
    )  # E|u₁| is 1/2 on a sphere


def test_wrongly_labelled_samples_harm_both_classifiers():
    data, names = dataset(*BEATS), ["rare_precision", "rare_recall", "augmentation_gain", "jitter_gain"]
    real, few = data.windows("train"), classes.few_labelled(data).repeat(classes.ADDED)
    right = scored(TASK, data, {"samples": real, "variants": real[few]}, names)
    wrong = scored(
        TASK, data, {"samples": np.resize(data.windows("test"), real.shape), "variants": real[few[::-1]]}, names
    )
    assert min(right[:2]) > 0.7
    assert wrong[0] < right[0] - 0.1
    assert abs(right[2]) < 0.05 < 0.2 < -wrong[2]
    assert right[3] == wrong[3]
    assert [each.names for each in TASK.views.breakdowns(data, real)][1] == ["F", "S", "V"]


@pytest.mark.usefixtures("no_plots")
def test_ehrgan_varies_the_record_that_it_is_given_and_says_that_it_holds_them(tmp_path):
    run = planned(
        tmp_path, "model=ehrgan", "preset=quick", *BEATS, "model.iterations=150", "model.replaced=0", "metrics=quick"
    )
    assert {"weights", "samples"} <= set(run.execute().real_records)
    drawn, real = run.draw("test"), run.data.windows("train")
    originals = real[classes.few_labelled(run.data).repeat(classes.ADDED)]
    assert np.abs(drawn["variants"] - originals).mean() < 0.5 * np.abs(drawn["variants"] - originals[::-1]).mean()
    assert scored(TASK, run.data, drawn, ["tstr_accuracy"])[0] > 0.75
    assert stored.trained(run.folder).model(CPU).rows.numel() == real.size
