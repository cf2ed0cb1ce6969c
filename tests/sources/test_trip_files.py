"""Trips between zones, already summed, or packed as their publishers pack them."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from support import own

import stgan_bench
from stgan_bench.errors import UserError

RANDOM = np.random.default_rng(0)
START = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(RANDOM.integers(60 * 96, size=9000)) * 15, "min")
ENDS = RANDOM.integers(1, 13, (2, 9000))
TRIPS = pd.DataFrame(
    {"tpep_pickup_datetime": START, "tpep_dropoff_datetime": START + pd.Timedelta("9min"), "passenger_count": 2}
    | {"PULocationID": ENDS[0], "DOLocationID": ENDS[1]}
)
COUNTS = np.zeros((60, 12, 12), int)
np.add.at(COUNTS, (START.day_of_year - 1, *(ENDS - 1)), 1)


def days(data):
    return sorted(np.concatenate(list(data.days.values())).tolist())


def test_zones_from_text_and_from_parquet(tmp_path, monkeypatch):
    monkeypatch.setattr("stgan_bench.io.raw_table.CHUNK_CELLS", 5000)
    TRIPS.to_parquet(tmp_path / "a.parquet")
    for data in (own(tmp_path, TRIPS, kind="mobility"), own(tmp_path, None, name="a.parquet", kind="mobility")):
        assert (days(data), data.spec.names) == (sorted(COUNTS.tolist()), list(map(str, range(1, 13))))


def test_counts_that_are_summed_by_day(tmp_path):
    day, i, j = np.nonzero(COUNTS)
    table = pd.DataFrame(
        {"date": START.normalize().unique()[day], "origin": i, "destination": j, "people": COUNTS[day, i, j]}
    )
    assert days(own(tmp_path, table, kind="mobility")) == sorted(COUNTS.tolist())
    with pytest.raises(UserError, match=r"data\.count="):
        own(tmp_path, table.assign(fare=3), kind="mobility")


@pytest.mark.usefixtures("no_plots")
def test_only_a_model_that_needs_a_map_asks_for_the_zones(tmp_path):
    options = {"preset": "quick", "output_dir": tmp_path, "progress": False}
    assert set(stgan_bench.train("replay", TRIPS, task="mobility", **options).sample(5).origin) == set(
        map(str, range(1, 13))
    )
    with pytest.raises(UserError, match=r"data\.zones"):
        stgan_bench.train("gravity", TRIPS, **options)
    pd.DataFrame({"zone": range(1, 13), "lat": 40 + np.arange(12) / 100, "lon": -74}).to_csv(
        zones := tmp_path / "z.csv", index=False
    )
    run = stgan_bench.train("gravity", TRIPS, {"data.zones": zones}, **options)
    assert "data.zones=z.csv" in run.record.variant
    assert str(tmp_path) not in (run.path / "result.json").read_text()
    assert own(tmp_path, TRIPS, f"data.zones={zones}", kind="mobility").spec.distances()[0, 9] == pytest.approx(
        10, abs=0.01
    )
    assert own(tmp_path, TRIPS, f"data.zones={zones}", kind="demand").frames.sum() == 2 * len(TRIPS)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_yearly_archive_of_archives(tmp_path):
    first, second, third = (TRIPS[part : part + 3000].to_csv(index=False) for part in (0, 3000, 6000))
    month = zipped(
        {"202401-trips_1.csv": first, "202401-trips_2.csv": second, "__MACOSX/._202401-trips_1.csv": b"\0\5"}
    )
    (tmp_path / "2024.zip").write_bytes(
        zipped({"2024/202401.zip": month, "2024/202402-trips.csv": third, ".DS_Store": b"\0"})
    )
    assert days(own(tmp_path, None, name="2024.zip", kind="mobility")) == sorted(COUNTS.tolist())


def test_the_order_of_day_and_month_holds_for_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr("stgan_bench.io.raw_table.CHUNK_CELLS", 2000)  # the first chunks have no day above 12
    text = TRIPS.to_csv(index=False, date_format="%d/%m/%Y %H:%M")
    assert days(own(tmp_path, text, kind="mobility")) == sorted(COUNTS.tolist())
