"""Check-ins as they are read and split."""

import numpy as np
import pandas as pd
import pytest
from support import dataset, own

from stgan_bench.errors import UserError
from stgan_bench.sources.checkins.built_in import town
from stgan_bench.sources.checkins.weeks import Weeks


@pytest.fixture(scope="module")
def table():
    return pd.DataFrame(Weeks.of(town(10, 8, 0)).table()).drop(columns="week")


def read(folder, content, *settings, **options):
    return own(folder, content, *settings, kind="checkins", **options)


def test_each_users_weeks_are_split_in_time():
    weeks = dataset("data=toy_town").weeks
    assert weeks.counts == {"train": 840, "validation": 120, "test": 240}
    assert (weeks.role.reshape(60, 20) == [0] * 14 + [1] * 2 + [2] * 4).all()
    assert (np.diff(weeks.source.week[weeks.first].reshape(60, 20)) == 1).all()


def test_users_with_few_weeks_still_fill_every_split_and_all_train():
    source = town(100, 6, 0)
    kept = source.week - source.week.min() <= source.user % 3
    for name in ("user", "week", "hour", "place", "category", "position"):
        setattr(source, name, getattr(source, name)[kept])
    weeks = Weeks.split(source, 0.125)
    assert set(weeks["train"].user) == set(range(100))
    assert min(weeks.counts.values()) > 5


def test_the_dumps_are_read_as_they_are_with_local_hours(table, tmp_path):
    utc = table.assign(time=table["time"] - pd.Timedelta(hours=2), offset=120, code="4bf58dd8")
    gowalla = utc.assign(time=utc["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ"))[::-1]
    gowalla[["user", "time", "latitude", "longitude", "place"]].to_csv(
        tmp_path / "g.txt", sep="\t", header=False, index=False
    )
    foursquare = utc.assign(time=utc["time"].dt.strftime("%a %b %d %H:%M:%S +0000 %Y")).replace("bar", "Café")
    columns = ["user", "place", "code", "category", "latitude", "longitude", "offset", "time"]
    foursquare[columns].to_csv(tmp_path / "f.txt", sep="\t", header=False, index=False, encoding="latin-1")
    expected = read(tmp_path, table).weeks.source
    for name, settings in (("g.txt", ["data.timezone=Etc/GMT-2"]), ("f.txt", [])):
        found = read(tmp_path, None, *settings, name=name).weeks.source
        for column in ("user", "week", "hour", "place", "position"):
            np.testing.assert_array_equal(getattr(found, column), getattr(expected, column))
    assert "Café" in found.categories
    assert "in UTC" in read(tmp_path, None, name="g.txt").describe()["hours"]


def test_a_column_that_is_named_utc_is_converted(table, tmp_path):
    utc = table.assign(time=table["time"] + pd.Timedelta(hours=5)).rename(columns={"time": "utc_time"})
    assert read(tmp_path, utc, "data.timezone=Etc/GMT+5").values_hash == read(tmp_path, table).values_hash


def test_order_repeats_and_names_change_nothing(table, tmp_path):
    expected = read(tmp_path, table).values_hash
    messy = pd.concat([table, table[:7]]).sample(frac=1, random_state=0)
    data = read(tmp_path, messy.rename(columns={"user": "User ID", "place": "venueId"}).iloc[:, ::-1])
    assert (data.values_hash, data.describe()["repeats"]) == (expected, "7 rows are left out")
    named = table.set_axis(list("abcdef"), axis=1)
    assert read(tmp_path, named, "data.columns=[a,b,c,d,e,f]").values_hash == expected


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda t: t.drop(columns="place"), [], "Say which to use"),
        (lambda t: t.drop(columns="longitude"), [], "Say which to use"),
        (lambda t: t.assign(latitude=t["latitude"] * 3), [], "is not a latitude"),
        (lambda t: t.assign(time=range(len(t))), [], "should hold dates"),
        (lambda t: t.assign(time=t["time"].dt.date), [], "with times of day"),
        (lambda t: t.assign(utc_offset=-5), [], "minutes from UTC"),
        (lambda t: t[:60], [], "too few"),
        (lambda t: t[["user", "time", "place"]], ["task=activities"], "a category or coordinates"),
    ],
)
def test_what_cannot_be_used_is_refused(change, settings, message, table, tmp_path):
    with pytest.raises(UserError, match=message):
        read(tmp_path, change(table), *settings)
