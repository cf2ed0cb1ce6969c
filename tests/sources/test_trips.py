"""From tables of trips to counts, for both tasks that start there."""

import numpy as np
import pandas as pd
import pytest
from support import dataset, planned

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.sources.trips import Tiling
from stgan_bench.sources.trips.counting import Trips
from stgan_bench.sources.trips.tiles import Grid, distances_km
from stgan_bench.tasks.mobility.distances import cpc

JERSEY = Grid(40.705, -74.09, 0.00625, 0.0075, 8, 8)


def commute(days=30):
    """Each hour, one trip from the west to a place 2 km east, which arrives in the next hour."""
    start = pd.date_range("2024-03-01 00:50", periods=24 * days, freq="h")
    ends = {"start_lat": 48.1, "start_lng": 11.5, "end_lat": 48.1, "end_lng": 11.527}
    return pd.DataFrame({"started_at": start, "ended_at": start + pd.Timedelta("20min"), **ends})


def test_the_check_values_of_2019(public):
    with Trips(public("citibike_jc") / "JC-2019*.zip", Tiling(), Dialect(), None, JERSEY) as trips:
        flows = trips.daily_flows().counts
    assert (trips.reader.total, trips.reader.dropped["ending on another date"], flows.sum(), flows.shape[1]) == (
        404_947,
        1014,
        403_775,
        26,
    )
    wednesday, saturday = flows[162], flows[165]
    assert (len(flows), wednesday.sum(), wednesday.trace(), saturday.sum()) == (365, 1567, 147, 1185)
    assert cpc(wednesday[None], saturday[None])[0, 0] == pytest.approx(0.646076)


def test_the_new_layout_with_its_missing_ends_and_its_missing_day(public):
    with Trips(public("citibike_jc") / "JC-2021*.csv", Tiling(), Dialect(), None) as trips:
        counted = trips.slot_flows(60)
    assert (trips.reader.total, trips.reader.dropped["with no coordinates"]) == (45_778, 237)
    assert counted.covered.all()
    assert counted.facts["dates"].startswith(
        "2021-02-04 to 2021-04-30"
    )  # before it, at most a few hours a day have trips
    assert trips.grid.west + trips.grid.columns * trips.grid.width < -74.0  # a few trips end in New York


def test_tiles_are_square_and_as_large_as_asked():
    km = distances_km(Grid.over((60, 10, 60.012, 10.02), 1000).bounds())
    assert (km.shape, km[0, 1], km[0, 2]) == ((4, 4), pytest.approx(1, abs=1e-3), pytest.approx(1, abs=1e-3))


def test_direction_strays_and_uncovered_days(tmp_path):
    table = commute().drop(range(24 * 10, 24 * 12))[10:]  # two days are missing, and the first begins late
    table.loc[100, ["end_lat", "end_lng"]] = 52.5, 13.4
    table.loc[101, ["end_lat", "end_lng"]] = 0, 0
    table.loc[102, "ended_at"] -= pd.Timedelta("3h")
    table.set_axis(list("abcdef"), axis=1).iloc[:, ::-1].to_csv(tmp_path / "trips.csv")
    with (
        pytest.raises(UserError, match=r"data\.columns=\[start_time,end_time"),
        Trips(tmp_path, Tiling(), Dialect(), None),
    ):
        pass
    tiling = Tiling(columns=list("abcdef"), tile_metres=1000)
    with Trips(tmp_path, tiling, Dialect(), None) as trips:
        flows = (counted := trips.daily_flows()).counts
    assert (counted.bounds.tolist(), flows.sum(0).tolist()) == (
        trips.grid.bounds()[[0, 2]].tolist(),
        [[0, 27 * 23 - 3], [0, 0]],
    )
    assert counted.facts["trips"] == (
        "618 of 662 kept; dropped 1 with no coordinates, 1 ending over an hour before they start, 28 ending on another "
        "date, 1 with an end outside the area, 13 on a day that is only partly covered"
    )
    with Trips(tmp_path, tiling, Dialect(), None) as trips:
        counted = trips.slot_flows(30)
    frames, covered = counted.counts, counted.covered
    assert (frames.shape, (~covered).sum()) == ((29 * 48, 2, 1, 3), 96)
    assert frames[2:4, :, 0].tolist() == [[[0, 0, 0], [0, 0, 1]], [[1, 0, 0], [0, 0, 0]]]


@pytest.mark.usefixtures("no_plots")
def test_from_trips_to_a_forecast_of_new_trips(tmp_path):
    commute().to_parquet(tmp_path / "march.parquet")
    commute(40).to_csv(tmp_path / "longer.csv.gz", index=False)
    settings = ["data=custom_demand", f"data.path='{tmp_path}/march.parquet'", "data.tile_metres=1000"]
    run = planned(tmp_path, "model=historical_average", *settings)
    assert run.execute().scores["rmse"] < 0.05
    stored.export(
        run.folder, 5, tmp_path / "next.csv", 0, Machine(device="cpu", threads=1), input=tmp_path / "longer.csv.gz"
    )
    forecast = pd.read_csv(tmp_path / "next.csv", parse_dates=["time"])
    assert set(forecast.time) == {pd.Timestamp("2024-04-10")}
    assert forecast.query("q50 > 0.5")[["channel", "column"]].to_numpy().tolist() == [["outflow", 0], ["inflow", 2]]


def test_ready_arrays(tmp_path):
    np.save(tmp_path / "days.npy", np.ones((30, 3, 3)))
    np.save(tmp_path / "frames.npy", np.ones((500, 1, 2, 2)))
    assert dataset("data=custom_mobility", f"data.path='{tmp_path}/days.npy'").split["train"] == 21
    frames = ["data=custom_demand", f"data.path='{tmp_path}/frames.npy'"]
    assert "2024-01-21T19:00" in dataset(*frames, "data.start=2024-01-01T00:00").describe()["frames"]
    with pytest.raises(UserError, match=r"data\.start="):
        dataset(*frames)


def test_stray_dates_are_no_days_but_a_storm_is_one(tmp_path):
    table = pd.concat([commute()] * 8, ignore_index=True)
    table = table[table.started_at.dt.day != 15]
    rare = pd.to_datetime(
        ["2009-01-01 00:05", "2009-01-01 23:02", "2024-02-28 12:00", "2024-02-29 23:00", "2024-03-15 12:00"]
    )
    pd.concat([table, table[:5].assign(started_at=rare, ended_at=rare)]).to_csv(tmp_path / "a.csv", index=False)
    with Trips(tmp_path / "a.csv", Tiling(), Dialect(), None) as trips:
        assert trips.days.astype("datetime64[D]").tolist() == list(pd.date_range("2024-03-01", periods=30).date)
