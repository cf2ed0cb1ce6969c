"""A true calendar, series of any length, and what a model gives away."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.signal import lfilter
from support import dataset, prepared, scored, tiny

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.nn.stationary import Stationary, variogram
from stgan_bench.tasks.series.task import TASK

pytestmark = pytest.mark.usefixtures("no_plots")


def trained(folder, table, model, **settings):
    settings = {f"model.{key}": value for key, value in settings.items()}
    return stgan_bench.train(model, table, settings, preset="quick", output_dir=folder, progress=False)


def ar1(rho, *shape, seed=0):
    return lfilter([(1 - rho**2) ** 0.5], [1, -rho], np.random.default_rng(seed).normal(size=shape), axis=0)


@pytest.fixture(scope="module")
def house():
    hours = pd.date_range("2022-01-01", periods=2 * 8760, freq="h", name="time")
    sun, summer = np.sin((hours.hour - 6) / 12 * np.pi), -np.cos(hours.day_of_year / 365 * 2 * np.pi)
    solar = np.where(sun > 0.01, 50 * sun * (1.4 + 0.4 * summer) * np.exp(0.2 * ar1(0.97, len(hours))), 0)
    load = 10 + 3 * (hours.day_of_week >= 5) + 2 * sun + ar1(0.8, len(hours), seed=1)
    warmth = 10 + 8 * summer + 3 * ar1(0.99, len(hours), seed=2)
    return pd.DataFrame(
        {"solar": solar, "load": load, "warmth": warmth, "meter": load.to_numpy().cumsum()}, hours
    ).round(2)


@pytest.fixture(scope="module")
def runs(house, tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    return {model: trained(folder, house, model) for model in ("copula", "flow")}


def test_the_variogram_skips_holes():
    x = torch.as_tensor(ar1(0.9, 300)).masked_fill(torch.arange(300) % 7 < 2, torch.nan)
    direct = [(x[lag:] - x[: len(x) - lag]).square().nanmean() / 2 for lag in range(40)]
    torch.testing.assert_close(variogram(x, 40), torch.stack(direct))


def test_the_stationary_process_recovers_two_tied_ar1_series():
    torch.manual_seed(0)
    line = torch.as_tensor(np.c_[ar1(0.99, 60_000), 0.6 * ar1(0.99, 60_000) + 0.8 * ar1(0.5, 60_000, seed=1)]).float()
    line[torch.arange(60_000) // 96 % 10 < 3] = torch.nan
    (process := Stationary(1000, 2)).fit(line)
    x = process.draw(8, 20_000)
    for lag in (1, 10, 100):
        expected = [2 * (1 - 0.99**lag), 2 * (1 - 0.36 * 0.99**lag - 0.64 * 0.5**lag)]
        assert (x[:, lag:] - x[:, :-lag]).square().mean((0, 1)).tolist() == pytest.approx(expected, rel=0.15)
    assert x.flatten(0, 1).T.corrcoef()[0, 1] == pytest.approx(0.6, abs=0.08)
    ahead = process.carried_on(torch.full((1, 1, 2), 2.0), 50)[0, :, 0]
    assert ahead[[0, 49]].tolist() == pytest.approx([2 * 0.99, 2 * 0.99**50], abs=0.15)


def test_an_untrained_flow_fills_as_its_gaussian_would():
    torch.manual_seed(0)
    flow = prepared(*tiny("flow"), "data.recipe=paper", "model.sampling_steps=32")[0].flow
    root = flow.gaussian.rows(flow.gaussian.deviations.diag())
    covariance, known = root.T @ root, torch.full((16,), torch.nan)
    known[[0, 2, 5]] = torch.tensor([1.5, 1.0, -1.0])
    given = ~known.isnan()
    gain = covariance[:, given] @ covariance[given][:, given].inverse()
    with torch.no_grad():
        x = flow.fill(known.view(1, 8, 2).expand(4000, -1, -1).contiguous()).flatten(1)
    torch.testing.assert_close(
        x.mean(0), flow.gaussian.mean + gain @ (known - flow.gaussian.mean)[given], atol=0.07, rtol=0
    )
    torch.testing.assert_close(x.T.cov(), covariance - gain @ covariance[given], atol=0.1, rtol=0)


def test_clock_times_are_true_or_absent(house, runs):
    assert list(runs["copula"].sample(1))[:2] == ["sequence", "step"]
    samples = runs["flow"].sample(500, seed=0)
    by_hour = samples.groupby(samples.time.dt.hour).solar.mean()
    assert (by_hour[0] < 0.5, by_hour[12]) == (True, pytest.approx(house.solar[12::24].mean(), rel=0.15))
    assert samples.time.between("2022-01-01", "2024-01-02").all()


@pytest.mark.parametrize("model", ["copula", "flow"])
def test_a_year_has_the_shape_of_the_data_and_no_seams(model, house, runs):
    year = runs[model].sample(start="2025-01-01", length=8760, seed=0).set_index("time")
    assert year.index.tolist() == pd.date_range("2025-01-01", periods=8760, freq="h").tolist()
    assert (year.meter.diff().dropna() > 0).all()
    assert year.meter.iloc[-1] - year.meter.iloc[0] == pytest.approx(house.load.sum() / 2, rel=0.05)
    year, real = year[["solar", "load", "warmth"]], house.drop(columns="meter")
    for cycle, tolerance in (("hour", 0.15), ("day_of_week", 0.3), ("quarter", 0.45)):
        ours, theirs = (x.groupby(getattr(x.index, cycle)).mean() for x in (year, real))
        assert ((ours - theirs) / real.std()).abs().max(axis=None) < tolerance
    for lag in (1, 24, 168):
        assert year.corrwith(year.shift(lag)).tolist() == pytest.approx(
            real.corrwith(real.shift(lag)).tolist(), abs=0.1
        )
    steps = year.warmth.diff().abs()
    assert steps.groupby(np.arange(8760) % 24).mean().max() < 1.25 * steps.mean()
    assert runs[model].scores["long_autocorrelation"] < 0.1


@pytest.mark.parametrize("model", ["copula", "flow"])
def test_a_given_series_goes_on_from_where_it_ends(model, house, runs):
    given = house[:3005].assign(warmth=house.warmth[:3005] + 6)
    after = runs[model].sample(60, input=given, length=30, seed=0)
    first = after.groupby("sequence").first()
    assert set(first.time) == {house.index[3005]}
    assert (first.warmth - given.warmth.iloc[-1]).abs().mean() < 2 * house.warmth.diff().abs().mean()
    assert (first.meter - given.meter.iloc[-1]).between(4, 20).all()
    with pytest.raises(UserError, match="lacks the columns load"):
        runs[model].sample(input=given.drop(columns="load"))


@pytest.mark.parametrize("model", ["copula", "flow", "diffusion_ts"])
def test_each_long_series_keeps_its_own_static_values(model, tmp_path):
    ids = np.arange(30).repeat(200)
    table = pd.DataFrame({"id": ids, "kind": np.array(["low", "high"])[ids % 2], "x": 10 * (ids % 2) + ar1(0.9, 6000)})
    run = trained(tmp_path, table, model, **{"iterations": 30} if model != "copula" else {})
    samples = run.sample(12, length=333, seed=0).groupby("id")
    assert (set(samples.size()), set(samples.kind.nunique())) == ({333}, {1})
    assert samples.x.mean().tolist() == pytest.approx(10 * (samples.kind.first() == "high").to_numpy(), abs=2)
    after = run.sample(input=table[table.id.isin([4, 7])], length=5, seed=0)
    assert after[["id", "kind", "step"]].iloc[[0, -1]].to_numpy().tolist() == [["4", "low", 200], ["7", "high", 204]]
    with pytest.raises(UserError, match="kind = middle, which this run has not learnt"):
        run.sample(input=table[:50].assign(kind="middle"))


def test_a_continuation_has_the_given_times_and_a_stock_stops_at_zero(tmp_path):
    stock = 4000 - np.random.default_rng(0).poisson(2, 1500).cumsum()
    table = pd.DataFrame({"t": 10 * np.arange(1500), "x": ar1(0.9, 1500), "stock": stock})
    after = trained(tmp_path, table, "copula").sample(input=table[500:700], length=3000, seed=0)
    assert (after.t[:2].tolist(), after.stock.min()) == ([7000, 7010], 0)


def test_a_model_that_cannot_names_those_that_can(house, runs, tmp_path):
    with pytest.raises(UserError, match="flow, diffusion_ts and copula make"):
        trained(tmp_path, house[:1500], "ar1").sample(length=100)
    with pytest.raises(UserError, match="reads the calendar: flow"):
        runs["copula"].sample(start="2025-01-01")
    with pytest.raises(UserError, match="is not a date"):
        runs["flow"].sample(start="1 May", length=5)
    with pytest.raises(UserError, match="past the limit"):
        runs["flow"].sample(length=10**9)


def test_membership_catches_noisy_replay_and_not_fresh_data():
    data, fresh = (dataset("data=sines", "data.recipe=paper", "data.sequences=1500", f"data.seed={s}") for s in (0, 1))
    train = data.windows("train")
    noisy = train + np.random.default_rng(0).normal(0, 0.4, train.shape)
    caught, passed = (scored(TASK, data, x, ["membership"])[0] for x in (noisy, fresh.windows("train")))
    assert (caught > 0.95, passed) == (True, pytest.approx(0.5, abs=0.05))
    assert [list(TASK.flags({"membership": score}, {})) for score in (caught, passed)] == [["memorises"], []]


def test_membership_flags_an_overfitted_model(tmp_path):
    few = np.random.default_rng(0).normal(size=(110, 24, 8))  # fewer windows than one has values
    assert "memorises" in trained(tmp_path, few, "flow", gaussian="dense", iterations=100).record.flags
    assert "memorises" not in trained(tmp_path, few, "ar1").record.flags
