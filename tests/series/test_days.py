"""Whole days with their calendar: a solar home, rooms, and their models and scores."""

import numpy as np
import pandas as pd
import pytest
import torch
from support import TINY_DAYS, config, dataset, own, planned, prepared, scored, tiny

from stgan_bench.errors import UserError
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.series.metrics.days import stays
from stgan_bench.tasks.series.models.gridgan import DailyScale, kinds_of_day
from stgan_bench.tasks.series.task import TASK


def test_ausgrid_has_its_check_values(public):
    public("ausgrid_home/data_2011-2012.csv")
    data = dataset("data=ausgrid")
    days = data.rows.reshape(366, 48, 2)
    found = [days.mean((0, 1)), days.max((0, 1)), np.sqrt(np.square(np.diff(days, axis=0)).mean((0, 1)))]
    np.testing.assert_allclose(found, [[0.6760, 0.1476], [4.004, 0.9], [0.3548, 0.1463]], atol=1e-4)
    assert sum(data.split.values()) == 366


def test_robod_has_its_check_values_and_is_never_asked_for_a_weekend(public):
    public("robod/combined_Room1.csv")
    rooms = dataset.__wrapped__("data=robod", "data.every=1", "data.window=288").rows.reshape(3, 29, 288)
    found = [rooms.mean((1, 2)), rooms.max((1, 2)), (rooms > 0).mean((1, 2)), (rooms == 0).all(2).sum(1)]
    np.testing.assert_allclose(
        found, [[1.6026, 1.208, 1.5538], [38, 22, 13], [0.2107, 0.2842, 0.3991], [8, 5, 1]], atol=1e-4
    )
    starts = pd.to_datetime(dataset("data=robod").spec.dates.draw(500), unit="s")
    assert (set(starts.day_of_week), set(starts.hour)) == ({0, 1, 2, 3, 4}, {0})


def meter(start="2024-01-01 07:00", hours=24 * 100):
    times = pd.date_range(start, periods=hours, freq="h", tz="Europe/Berlin")
    return pd.DataFrame({"time": times, "kw": times.hour + 30 * (times.day_of_week >= 5) + np.arange(hours) % 7 / 10})


def test_own_days_start_at_local_midnight_and_the_others_are_counted(tmp_path):
    data = own(tmp_path, meter(), "data.whole_days=true")
    assert (data.rows.reshape(-1, 24).astype(int) % 30 == np.arange(24)).all()
    assert data.describe()["whole days"] == "98; 48 rows of other days are left out"  # both ends, and a day of 23 hours


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (meter().drop(columns="time"), [], "needs dates and times"),
        (meter()[::24], [], "needs dates and times"),
        (meter(), ["data.window=12"], "one day, of 24 steps"),
        (meter().query("time.dt.hour > 7"), [], "No day has all"),
    ],
)
def test_what_has_no_whole_days_is_refused(table, settings, message, tmp_path):
    with pytest.raises(UserError, match=message):
        own(tmp_path, table, "data.whole_days=true", *settings)


@pytest.mark.parametrize("model", ["gridgan", "occugan"])
def test_a_model_of_days_declines_other_windows(model):
    with pytest.raises(UserError, match="needs whole days"):
        prepared(f"model={model}", "data=goog")


@pytest.mark.usefixtures("no_plots")
def test_gridgan_learns_the_weekends_of_an_own_file(tmp_path):
    meter().to_csv(tmp_path / "a.csv", index=False)
    words = "data=custom_series", f"data.path={tmp_path / 'a.csv'}", "data.whole_days=true", "metrics=quick"
    run = planned(tmp_path, "model=gridgan", "preset=quick", "model.iterations=300", "model.width=8", *words)
    run.execute()
    stored.export(run.folder, 200, tmp_path / "out.csv", 0, Machine(device="cpu", threads=1))
    made = pd.read_csv(tmp_path / "out.csv", parse_dates=["time"])
    weekday, weekend = made.groupby(made["time"].dt.day_of_week >= 5)["kw"].mean()
    assert weekend - weekday > 15


def test_a_days_kind_is_its_month_and_weekday():
    days = pd.date_range("1969-12-01", periods=800)
    kinds = kinds_of_day(torch.tensor(days.as_unit("s").asi8 * 1.0))
    assert kinds.tolist() == (7 * (days.month - 1) + days.day_of_week).tolist()


def test_a_drawn_daily_scale_is_its_months_and_no_real_days():
    torch.manual_seed(0)
    month = torch.arange(400) % 2
    days, scale = 10.0 * month[:, None, None] + torch.randn(400, 1, 1) + 2 * torch.randn(400, 48, 1), DailyScale(1)
    scale.fit(days, month)
    drawn = scale.draw_for(scale.remove(days), month)
    assert [drawn[month == m].mean().item() for m in (0, 1)] == pytest.approx([0, 10], abs=0.3)
    assert drawn.std(1).mean().item() == pytest.approx(2, rel=0.05)
    assert (drawn - days).mean(1).abs().mean() > 0.5


def test_stays_by_hand():
    found = stays(np.array([[0, 0, 3, 1, 0, 2, 0, 0], [0] * 8]))
    assert {name: values.tolist() for name, values in found.items()} == {
        "first_arrival": [6, 24],
        "last_departure": [15, 24],
        "occupied_duration": [9, 0],
        "transitions": [4, 0],
    }


def test_each_score_of_days_sees_its_own_fault():
    data = dataset("data=toy_office")
    real, names = (
        data.windows("test"),
        ["first_arrival", "last_departure", "mean_profile", "occupied_duration", "daily_peak", "daily_total"],
    )
    assert scored(TASK, data, real, names) == [0] * 6
    late, doubled = scored(TASK, data, np.roll(real, 2, 1), names), scored(TASK, data, 2 * real, names)
    assert (np.array(late) > 0.2).tolist() == [True] * 3 + [False] * 3
    assert doubled[4] == pytest.approx(real.max(1).mean() / data.windows("train").max(1).std())

    dated = TASK.real(data, "train")
    assert scored(TASK, data, dated, ["tstr_calendar"]) == pytest.approx([1])
    assert (
        min(scored(TASK, data, dated | {"times": dated["times"] + 2 * 86_400}, ["tstr_calendar", "trts_calendar"])) > 2
    )


@pytest.mark.parametrize("model", ["flow", "timegan"])
def test_other_models_take_whole_days(model, tmp_path):
    words = [word for word in tiny(model) if not word.startswith("data")]
    assert np.isfinite(planned(tmp_path, *words, *TINY_DAYS).validate_only())


def test_a_preset_that_would_overrun_declines_long_windows():
    with pytest.raises(UserError, match=r"gtgan's standard preset .* windows of 768"):
        config("model=gtgan", "data=bonn_eeg")
    for way_out in (["model.iterations=100"], ["preset=paper"], ["data.window=24"]):
        assert config("model=gtgan", "data=bonn_eeg", *way_out).model["_name_"] == "gtgan"
