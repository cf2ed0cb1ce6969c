"""Exports of awkward columns, and what a run on a user's data may give away."""

import json

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file
from support import cli

import stgan_bench
from stgan_bench.tasks.series.outline import outline

pytestmark = pytest.mark.usefixtures("no_plots")
HOURS = pd.date_range("2024-01-01", periods=1200, freq="h")


def trained(tmp_path, table, model="copula", **settings):
    settings = {f"data.{key}": value for key, value in settings.items()}
    return stgan_bench.train(model, table, settings, preset="quick", output_dir=tmp_path, progress=False)


def test_one_spike_costs_no_decimals_and_rare_rain_stays_as_rare(tmp_path):
    random = np.random.default_rng(0)
    kwh, rain = (
        random.gamma(9, 0.06, 1200).round(3),
        (random.exponential(2, 1200) * (random.random(1200) < 0.064)).round(1),
    )
    kwh[5] = 4294967295
    samples = trained(tmp_path, pd.DataFrame({"kwh": kwh, "rain": rain}, HOURS)).sample(500)
    assert samples.kwh.nunique() > 400
    assert samples.kwh.max() < 5
    assert samples.kwh.round(3).equals(samples.kwh)
    assert (samples.rain > 0).mean() == pytest.approx((rain > 0).mean(), abs=0.015)


def test_columns_of_any_size_stay_near_their_own_median(tmp_path):
    noise = np.random.default_rng(0).normal(1, 0.1, (1200, 4))
    table = pd.DataFrame(noise * [0.02, 2e20, 2e-9, 1] + [0, 0, 0, 1e12], HOURS, ["fine", "huge", "tiny", "far"]).round(
        {"fine": 4}
    )
    table.iloc[7, 0] = 1e9
    samples = trained(tmp_path, table).sample(200)[table.columns]
    spread = table.quantile(0.75) - table.quantile(0.25)
    assert ((samples.median() - table.median()).abs() < spread / 5).all()
    assert (samples.quantile(0.75) - samples.quantile(0.25)).to_numpy() == pytest.approx(spread, rel=0.2)


def test_an_export_has_no_clock_times_but_true_ones(tmp_path):
    table = pd.DataFrame({"time": HOURS, "solar": np.sin(HOURS.hour / 24 * np.pi).round(2)})
    assert list(trained(tmp_path, table, "replay").sample(1)) == ["sequence", "step", "solar"]
    aligned = table.assign(id=np.arange(1200) // 24, time=np.tile(HOURS[:24], 50))
    assert trained(tmp_path, aligned, "replay").sample(1).time.tolist() == HOURS[:24].tolist()


def told(run):
    """Every number about the first column, in files that the run calls safe to share."""
    assert not {"weights", "spec.json"} & set(run.record.real_records)
    column = json.loads((run.path / "spec.json").read_text())["columns"][0]
    return load_file(run.path / "weights.safetensors")["scaler.knots"][0], [
        column["low"],
        column["high"],
        *column["codes"],
    ]


@pytest.mark.parametrize("steps", [1, 6])
def test_no_salary_can_be_read_from_a_run(steps, tmp_path):
    salaries = np.random.default_rng(0).lognormal(11, 0.3, 1200).round(2)
    table = pd.DataFrame(
        {"salary": salaries.repeat(steps)} | ({"id": np.arange(1200).repeat(steps)} if steps > 1 else {})
    )
    knots, bounds = told(trained(tmp_path, table))
    # Knots lie on straight lines between the values that they were made from, and two such lines meet in one.
    slopes = np.diff(knots)
    bends = [k for k in range(1, len(slopes) - 1) if abs(slopes[k - 1] - slopes[k + 1]) > 1e-6]
    corners = [knots[k] + slopes[k - 1] * (slopes[k] - slopes[k + 1]) / (slopes[k - 1] - slopes[k + 1]) for k in bends]
    assert np.isin(np.round([*knots, *corners], 2), salaries).mean() < 0.005
    assert not np.isin(bounds, salaries).any()
    exact = trained(tmp_path, table, exact_bounds=True)
    assert {"weights", "spec.json", "resume.pt"} <= set(exact.record.real_records)


@pytest.mark.parametrize("steps", [1, 7])
def test_no_knot_follows_one_record_by_more_than_a_fifth(steps):
    random, records = np.random.default_rng(0), np.arange(60).repeat(steps)
    values = 100 * random.permutation(60)[records] + random.random(len(records))
    for record in range(60):
        moved = outline(values + 1e-3 * (records == record), records) - outline(values, records)
        assert np.abs(moved).max() <= 1e-3 / 5 + 1e-9


def test_a_rare_code_is_not_kept(tmp_path):
    grades = np.random.default_rng(0).integers(1, 4, 1200)
    grades[3] = 77
    knots, bounds = told(trained(tmp_path, pd.DataFrame({"grade": grades})))
    assert (knots.max() < 3, bounds) == (True, [1, 3, 1, 2, 3])  # the channel counts codes from 0


def test_too_few_ids_or_windows_make_the_weights_private(tmp_path):
    values = np.random.default_rng(0).normal(size=(1200, 3))
    few_ids = pd.DataFrame(values, columns=[*"abc"]).assign(id=np.arange(1200) // 400)
    for run in (trained(tmp_path, few_ids), trained(tmp_path, values.reshape(50, 24, 3))):
        assert "weights" in run.record.real_records


def test_samples_made_elsewhere_bring_their_labels_and_may_be_few(tmp_path):
    settings = {"data.sequences": 400}
    cli("data", "data=labelled_sines", "data.sequences=400", "out=splits", cwd=tmp_path, check=True)
    table = pd.read_csv(tmp_path / "splits" / "train.csv")
    table["sequence"] = table.sequence.max() - table.sequence
    theirs = stgan_bench.score(
        table, "labelled_sines", "theirs", settings, metrics=["tstr_accuracy"], output_dir=tmp_path
    )
    assert theirs.scores["tstr_accuracy"] > 0.9
    assert theirs.score(["tstr_accuracy", "mmd"])["tstr_accuracy"] > 0.9
    few = np.load(tmp_path / "splits" / "test.npy")
    assert (
        list(
            stgan_bench.score(few, "labelled_sines", "few", settings, metrics="quick", output_dir=tmp_path).record.flags
        )[-1]
        == "few"
    )
    board = stgan_bench.get_leaderboard(tmp_path).query("model == 'few' and metric == 'distance'")
    assert (board["mean"].notna().all(), board["rank"].fillna("").tolist()) == (True, [""])
