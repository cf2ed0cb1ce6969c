import numpy as np
import pandas as pd
import pytest
from support import dataset, planned, prepared

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture
def shop():
    random, rows = np.random.default_rng(0), 400
    return pd.DataFrame(
        {
            "=price": (20 + random.normal(size=rows).cumsum() / 5).round(2),
            "When": pd.date_range("2024-01-01", periods=rows, freq="h"),
            "clerk": random.choice(["ann", "bo"], rows),
            "sold": random.integers(0, 500, rows),
            "code": random.choice([3, 7, 50], rows),
            "floor": 2,
        }
    )


@pytest.fixture
def load(tmp_path):
    def loaded(frame, *settings, index=False):
        path = tmp_path / f"my data (ü), {len(list(tmp_path.iterdir()))}.csv"
        frame.to_csv(path, index=index)
        return dataset("data=custom_series", f"data.path='{path}'", "data.window=6", *settings)

    return loaded


def test_it_says_what_it_understood(shop, load):
    assert load(shop.drop([100, 101]), index=True).describe() == {
        "time": "When, every 1 h",
        "left out": "column_1 (row numbers)",
        "categories": "clerk (2 values)",
        "calendar": "time of day",
        "rows": "400",
        "features": "4: =price, sold, code, floor",
        "gaps": "0.5% of the values, in 2 rows; =price lacks 0.5%",
        "windows": "of 6 steps: 250 train, 38 validation, 57 test",
    }


def test_the_order_of_the_rows_does_not_matter(shop, load):
    assert load(shop).hash == load(shop[::-1]).hash == load(shop.sample(frac=1, random_state=0), index=True).hash


def test_samples_look_like_the_input(shop, tmp_path):
    run = stgan_bench.train(
        "copula", shop, {"data.window": 6, "wandb.mode": "disabled"}, preset="quick", output_dir=tmp_path
    )
    samples = run.sample(300, seed=0)
    assert list(samples) == ["sequence", "=price", "step", "clerk", "sold", "code", "floor"]
    assert samples.step[:7].tolist() == [0, 1, 2, 3, 4, 5, 0]
    assert (samples.sold.dtype, set(samples.code), set(samples.floor)) == (int, {3, 7, 50}, {2})
    assert samples["=price"].equals(samples["=price"].round(2))
    assert samples["=price"].between(shop["=price"].min(), shop["=price"].max()).all()
    assert samples.equals(stgan_bench.load_run(run.path).sample(300, seed=0))
    assert not samples.equals(run.sample(300, seed=1))

    stored.export(stored.RunFolder(run.path), 300, tmp_path / "out.csv", 0, Machine(device="cpu", threads=1))
    assert (tmp_path / "out.csv").read_text().startswith('"sequence","\'=price","step"')
    again = stgan_bench.score(
        tmp_path / "out.csv", shop, "again", {"data.window": 6}, metrics="quick", output_dir=tmp_path
    )
    assert again.scores["distance"] == pytest.approx(run.scores["distance"], rel=0.2)
    assert "mmd" in run.score(["mmd"])
    assert set(stgan_bench.get_leaderboard(tmp_path).query("metric == 'distance'").model) == {"copula", "again"}


def test_sequences_of_unequal_length_with_labels(load):
    lengths = np.arange(40) % 5 + 5
    ids = np.repeat(np.arange(40), lengths)
    frame = pd.DataFrame(
        {"id": ids, "x": 1000 * ids + np.arange(len(ids)) / 8, "kind": np.array(["up", "down"])[ids % 2]}
    )
    data = load(frame, "data.label=KIND")
    assert sum(data.split.values()) == (lengths - 5).sum()
    owners = [set(data.windows(split)[..., 0].ravel() // 1000) for split in data.split]
    assert sum(map(len, owners)) == len(set.union(*owners)) == 32
    windows, labels = data.windows("train"), data.labels_at(data.starts["train"])
    assert np.ptp(windows, axis=1).max() < 1
    assert [data.spec.labels[k] for k in labels] == np.array(["up", "down"])[
        (windows[:, 0, 0] // 1000 % 2).astype(int)
    ].tolist()


@pytest.mark.parametrize(
    ("times", "said", "gaps"),
    [
        (pd.bdate_range("2020-01-01", periods=401).delete(50), "every trading day", False),
        (pd.date_range("1990-01-31", periods=400, freq="ME"), "every 1 months", False),
        (pd.date_range("1900-01-01", periods=400, freq="QS"), "every 3 months", False),
        (
            pd.Timestamp(0) + pd.to_timedelta(60 * np.arange(400) + np.arange(400) % 4, "s"),
            "moved to the nearest step",
            True,
        ),
        (pd.date_range("2024-01-01", periods=900, freq="h").delete(range(200, 700)), "every 1 h", False),
    ],
)
def test_calendars_and_uneven_times(shop, load, times, said, gaps):
    data = load(shop.assign(When=times))
    assert said in data.describe()["time"]
    assert len(data.rows) == 400 or gaps
    assert gaps or not data.spec.gaps
    assert gaps or pd.to_datetime(data.source.calendar.times, unit="s").tolist() == times.tolist()


def test_repeated_times_name_the_settings(shop, load):
    twice = pd.concat([shop, shop[:1].assign(sold=shop.sold[0] + 10)])
    with pytest.raises(UserError, match=r"row 402, column 'When'.* comes twice.*data\.id=.*data\.duplicates=mean"):
        load(twice)
    assert load(twice, "data.duplicates=mean").rows[0, 1] == shop.sold[0] + 5


def test_arrays(tmp_path):
    array = np.random.default_rng(0).random((50, 7, 2))
    run = stgan_bench.train(
        "replay", array, {"wandb.mode": "disabled"}, preset="quick", output_dir=tmp_path, progress=False
    )
    assert run.sample(3).shape == (21, 4)
    with pytest.raises(UserError, match="past the limits"):
        stgan_bench.train("replay", np.zeros((50, 2, 1001)), output_dir=tmp_path)


def test_without_a_path_it_asks_for_one(tmp_path):
    with pytest.raises(UserError, match=r"data\.path is missing"):
        planned(tmp_path, "data=custom_series")


def test_air_quality_as_it_is_published(public):
    path = public("air_quality/AirQualityUCI.csv")
    data = dataset("data=custom_series", f"data.path='{path}'", "data.missing=-200")
    assert data.values_hash == dataset("data=air_quality").hash
    assert "add data.missing=-200" in dataset("data=custom_series", f"data.path='{path}'").describe()["check"]
    mostly_missing = prepared("model=copula", "data=air_quality")[0].sample(2000)[..., 2]
    assert mostly_missing.std() == pytest.approx(np.nanstd(data.rows[data.is_train, 2]), rel=0.15)
    assert np.isnan(data.rows).sum(0).tolist() == [1683, 366, 8443, 366, 366, 1639, 366, 1642, *[366] * 5]
    assert (data.rows.shape, data.rows[0, 0]) == ((9357, 13), 2.6)
