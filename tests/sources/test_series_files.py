"""Series as people bring them. Each test builds a kind of file that is easily misread."""

import numpy as np
import pandas as pd
import pytest
from support import own

import stgan_bench
from stgan_bench.errors import UserError

RANDOM = np.random.default_rng(0)


def walk(*shape):
    return np.random.default_rng(1).normal(size=shape).cumsum(0).round(3)


def hours(count, start="2024-03-01"):
    return pd.date_range(start, periods=count, freq="h")


def panel(ids, steps, **columns):
    owner, step = np.indices((ids, steps)).reshape(2, -1)
    return pd.DataFrame({"id": owner, "step": step, "v": walk(ids * steps)} | columns)


def test_a_header_of_numeric_ids(tmp_path):
    table = pd.DataFrame(60 + walk(1000, 3) / 9, columns=[500101, 500207, 500342])
    data = own(tmp_path, table)
    assert data.names == ["500101", "500207", "500342"]
    np.testing.assert_allclose(data.rows, table)


def test_an_id_with_a_long_gap_stays_in_one_split(tmp_path):
    table = panel(45, 60)
    table["step"] += 100 * (table.step >= 30)
    data = own(tmp_path, table)
    ids = [set(data.owner[starts]) for starts in data.starts.values()]
    assert sum(map(len, ids)) == len(set.union(*ids)) == 45


def test_short_sequences_are_counted_with_a_window_that_keeps_them(tmp_path):
    table = panel(80, 40).query("id >= 29 or step < 8 + id % 10")
    assert "own length" in own(tmp_path, table).describe()["lengths"]
    said = own(tmp_path, table, "data.window=24").describe()["too short"]
    assert (said.startswith("29 sequences"), "data.window=8" in said) == (True, True)
    assert "too short" not in own(tmp_path, table, "data.window=8").describe()


@pytest.mark.parametrize("suffix", ["ts", "tsv", "tsf"])
def test_a_sequence_on_each_line(suffix, tmp_path):
    waves, labels = np.sin(np.arange(24) / 3 + RANDOM.uniform(0, 6, (100, 1))).round(2), np.arange(100) % 2 + 1
    head, line = {
        "ts": ("@problemName Toy\n@classLabel true 1 2\n@data\n", "{values}:{label}"),
        "tsv": ("", "{label},{values}"),
        "tsf": (
            "# A note\n@attribute name string\n@attribute start date\n@data\n",
            "T{label}:2020-01-01 00-00-00:{values}",
        ),
    }[suffix]
    text = head + "\n".join(
        line.format(values=",".join(map(str, w)), label=k) for w, k in zip(waves, labels, strict=True)
    )
    data = own(tmp_path, text.replace(",", "\t") if suffix == "tsv" else text, name=f"a.{suffix}")
    np.testing.assert_array_equal(data.rows.reshape(100, 24), waves)
    assert (sum(data.split.values()), data.spec.labels) == (100, () if suffix == "tsf" else ("1", "2"))


def test_a_long_table_is_its_wide_one(tmp_path):
    wide = pd.DataFrame({"time": hours(1000), "hpa": 1000 + walk(1000), "temp": 20 - walk(1000)})
    assert (
        own(tmp_path, wide.melt("time").sample(frac=1, random_state=0)).values_hash == own(tmp_path, wide).values_hash
    )


TIMES = {
    "parts": lambda t: {"year": t.year, "month": t.month, "day": t.day, "hour": t.hour},
    "unix": lambda t: {"timestamp": t.as_unit("s").asi8},
    "unix ms": lambda t: {"ts": t.as_unit("ms").asi8},
    "compact": lambda t: {"date": t.strftime("%Y%m%d%H%M")},
    "serial": lambda t: {"date": (t - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)},
}


@pytest.mark.parametrize("kind", TIMES)
def test_times_written_as_numbers(kind, tmp_path):
    data = own(tmp_path, pd.DataFrame(TIMES[kind](hours(1200)) | {"v": walk(1200)}))
    assert (data.names, data.source.lengths.tolist(), data.source.calendar.step) == (["v"], [1200], 3600)
    assert data.source.calendar.times[0] == hours(1)[0].timestamp()


def test_a_feature_that_only_looks_like_serial_dates(tmp_path):
    assert own(tmp_path, pd.DataFrame({"sales_per_day": 40_000 + walk(1200).round()})).names == ["sales_per_day"]


def test_several_id_columns(tmp_path):
    table = panel(48, 30).assign(store=lambda t: t.id // 8, item=lambda t: t.id % 8).drop(columns="id")
    with pytest.raises(UserError, match=r"data.id=\[store,item\]"):
        own(tmp_path, table)
    assert len(own(tmp_path, table, "data.id=[store,item]").longest) == 48


def test_counters_are_no_features(tmp_path):
    table = panel(60, 30).rename(columns={"id": "unique_id", "step": "ds"})
    data = own(tmp_path, table.set_index(table.ds.rename(None)).to_csv())
    assert (data.names, len(data.longest)) == (["v"], 60)


CALENDARS = {
    "compact days": pd.date_range("2020-01-20", periods=1200).strftime("%Y%m%d"),
    "trading days with offsets": pd.bdate_range("2018-01-01", periods=1500, tz="Europe/Berlin"),
    "milliseconds": pd.date_range("2024-01-01", periods=3000, freq="ms"),
    "local midnights": pd.date_range("2020-01-01", periods=1500, tz="Europe/Berlin"),
    "twice a month": pd.date_range("1970-01-01", periods=1200, freq="SMS"),
}
CALENDARS["office hours"] = (every := hours(24 * 7 * 40))[every.hour.isin(range(9, 17)) & (every.day_of_week < 5)]


@pytest.mark.parametrize("kind", CALENDARS)
def test_an_even_calendar_has_no_gap_and_moves_no_row(kind, tmp_path):
    times = CALENDARS[kind]
    data = own(tmp_path, pd.DataFrame({"date": times, "v": walk(len(times))}))
    np.testing.assert_array_equal(data.rows[:, 0], walk(len(times)))
    assert len(data.source.lengths) == 1
    assert "moved" not in data.describe()["time"]
    assert data.source.calendar.times[-1] == pytest.approx(
        pd.Timestamp(times[-1]).tz_localize(None).timestamp(), abs=1e-4
    )


def test_sparse_counts_keep_the_step_of_their_stamps(tmp_path):
    times = hours(3400)[np.sort(RANDOM.choice(3400, 900, replace=False))]
    data = own(tmp_path, pd.DataFrame({"time": times, "count": (counts := RANDOM.integers(1, 5, 900))}))
    assert (data.source.calendar.step, np.nansum(data.rows)) == (3600, counts.sum())


def test_a_change_of_the_clocks(tmp_path):
    times = pd.date_range("2023-10-01", periods=1200, freq="h", tz="Europe/Berlin").tz_localize(None)
    table = pd.DataFrame({"time": times, "v": walk(1200)})
    with pytest.raises(UserError, match=r"clocks go back.*data\.timezone"):
        own(tmp_path, table)
    np.testing.assert_array_equal(own(tmp_path, table, "data.timezone=Europe/Berlin").rows[:, 0], table.v)


def test_a_folder_has_a_recording_in_each_file(tmp_path):
    (tmp_path / "all").mkdir()
    for number, part in panel(20, 40).groupby("id"):
        part[["step", "v"]].to_csv(tmp_path / "all" / f"{number:02}.csv", index=False)
    (tmp_path / "all" / "README.md").write_text("Notes")
    data = own(tmp_path, None, name="all")
    assert (
        data.values_hash
        == own(tmp_path, panel(20, 40)).values_hash
        == own(tmp_path, None, name="all/*.csv").values_hash
    )
    assert "README.md" in data.describe()["files left out"]


def test_an_npz_file_with_labels(tmp_path):
    np.savez(tmp_path / "a.npz", x=walk(60, 8, 2), y=np.arange(60) % 3)
    data = own(tmp_path, None, "data.label=y", name="a.npz")
    assert (data.window, data.spec.features, data.spec.labels) == (8, 2, ("0", "1", "2"))


def test_names_in_any_script_need_no_quotes(tmp_path):
    table = pd.DataFrame(walk(1000, 3), columns=["温度", "Température é", "x"])
    assert own(tmp_path, table, "data.features=[温度,Température é]").names == ["温度", "Température é"]


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize(
    "index", [pd.period_range("2000-01", periods=400, freq="M"), pd.timedelta_range(0, periods=400, freq="5s")]
)
def test_a_series_from_pandas(index, tmp_path):
    series = pd.Series(walk(400), index, name="load").sample(frac=1, random_state=0)
    run = stgan_bench.train("replay", series, {"data.window": 4}, preset="quick", output_dir=tmp_path, progress=False)
    assert (run.record.about["rows"], run.record.about["features"]) == ("400", "1: load")
    assert run.record.about["time"].endswith(("every 1 months", "every 5 s"))


def test_repeated_names_from_pandas(tmp_path):
    with pytest.raises(UserError, match="two columns named 'a'"):
        stgan_bench.train("copula", pd.DataFrame(walk(9, 2), columns=["a", "a"]), output_dir=tmp_path)
