"""A user's table to a forecast file."""

import hashlib

import numpy as np
import pandas as pd
import pytest
from support import cli, own, serving

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.io.download import PublicFile
from stgan_bench.sources.timelines import sensors

pytestmark = pytest.mark.usefixtures("no_plots")
HOURS = pd.date_range("2024-01-01", periods=1500, freq="h")


@pytest.fixture
def shops():
    random = np.random.default_rng(0)
    price, day = random.choice([1.0, 2.0], 1500), 1 + np.sin(HOURS.hour / 24 * 2 * np.pi)
    sales = {name: random.poisson(size * day * 2 / price) for name, size in (("north", 30), ("=south", 3))}
    return pd.DataFrame({"when": HOURS, **sales, "chill": random.normal(0, 1000, 1500).round(), "price": price})


def trained(folder, table, model="ridge", **data):
    settings = {f"data.{key}": value for key, value in data.items()}
    return stgan_bench.train(model, table, settings, task="forecast", preset="quick", output_dir=folder, progress=False)


def test_two_commands_give_a_forecast_and_a_fan_chart(shops, tmp_path):
    shops.to_csv(tmp_path / "shops.csv", index=False)
    words = "data=custom_series", "data.path=shops.csv", "task=forecast", "preset=quick", "model.iterations=150"
    said = cli("train", *words, cwd=tmp_path, check=True).stdout
    assert (said.split()[0], "Its 80% interval holds" in said) == ("stochastic_mlp", True)
    run = next(line for line in said.splitlines() if line.startswith("Sample:")).split()[3]
    cli("sample", run, "out=next.csv", cwd=tmp_path, check=True)
    table = pd.read_csv(tmp_path / "next.csv", parse_dates=["when"])
    assert list(table) == ["when", "series", "mean", "q05", "q10", "q25", "q50", "q75", "q90", "q95"]
    assert table.series[:4].tolist() == ["north", "'=south", "chill", "price"]
    assert table.when.unique().tolist() == pd.date_range(HOURS[-1], periods=13, freq="h")[1:].tolist()
    assert (table.groupby("series").q05.min() >= 0).to_dict() == {
        "north": True,
        "'=south": True,
        "chill": False,
        "price": True,
    }
    assert (tmp_path / "next.png").read_bytes()[1:4] == b"PNG"
    assert "goals reached" in cli("robustness", run, "cases=1", "steps=2", cwd=tmp_path, check=True).stdout
    assert pd.read_csv(tmp_path / run[4:] / "robustness.csv").budget.tolist() == [0.01, 0.1, 1]


@pytest.mark.parametrize("model", ["ridge", "stochastic_mlp"])
def test_known_columns_are_read_ahead(model, shops, tmp_path):
    blind, told = (trained(tmp_path, shops, model, target="north", horizon=2, known=known) for known in ([], "price"))
    assert told.scores["crps"] < 0.8 * blind.scores["crps"]
    with pytest.raises(UserError, match="needs price for the next 2 steps"):
        told.sample()
    past = shops[: 24 * 60 + 5]
    future = pd.DataFrame({"when": HOURS[len(past) : len(past) + 2]})
    cheap, dear = (told.sample(input=pd.concat([past, future.assign(price=price)])) for price in (1.0, 2.0))
    assert (cheap.when.tolist(), set(cheap.series)) == (future.when.tolist(), {"north"})
    assert (cheap["mean"] > 1.2 * dear["mean"]).all()


def test_units_do_not_change_the_scores_and_missing_truths_are_not_scored(shops, tmp_path):
    plain, scaled = (trained(tmp_path, table).scores for table in (shops, shops.assign(chill=shops.chill / 1e6)))
    assert scaled["crps"] == pytest.approx(plain["crps"], rel=1e-3)
    line = pd.DataFrame({"when": HOURS, "x": np.where(np.arange(1500) % 2, np.nan, np.arange(1500))})
    assert trained(tmp_path, line, "last_value", horizon=1).scores["mae"] == 2


def test_ids_become_series_and_draws_come_wide(shops, tmp_path):
    long = shops.melt("when", ["north", "=south"], "id", "sales").drop(index=[7, 1600])
    draws = trained(tmp_path, long, horizon=3).sample(50, draws=True)
    assert (list(draws), len(draws)) == (["sample", "when", "=south", "north"], 150)


@pytest.mark.parametrize("frequency", ["B", "ME", "QS", "15min", "W", "SMS", "BME"])
def test_future_times_follow_the_datas_own(frequency, tmp_path):
    times = pd.date_range("1990-01-01", periods=207, freq=frequency)
    table = pd.DataFrame({"date": times[:200], "x": np.random.default_rng(0).normal(size=200)})
    assert pd.to_datetime(trained(tmp_path, table, horizon=7).sample(9).date).tolist() == times[200:].tolist()
    assert trained(tmp_path, table[["x"]], horizon=2).sample(9).step.tolist() == [200, 201]


@pytest.mark.parametrize(
    "text",
    [
        "source,target\nb,a\nc,d\n",
        "from,to,distance\n0,1,5\n2,3,5\n",
        "1,2,0,0\n2,1,0,0\n0,0,1,3\n0,0,3,1\n",
        "source,target,distance_km\na,b,1\nc,d,1\na,c,90\n",
        ",b,a,c,d\na,2,0,0,0\nb,0,2,0,0\nc,0,0,0,3\nd,0,0,3,0\n",
        "sensor,lat,lon\nc,52.5,13.4\na,48.1,11.6\nd,52.6,13.4\nb,48.2,11.6\n",
    ],
)
def test_a_graph_in_any_form(text, tmp_path):
    (tmp_path / "graph.csv").write_text(text)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=[*"abcd"])
    graph = own(tmp_path, table, "task=forecast", f"data.graph={tmp_path / 'graph.csv'}").spec.graph().toarray()
    assert graph.argmax(1).tolist() == [1, 0, 3, 2]


def test_mistakes_are_named(shops, tmp_path):
    (tmp_path / "graph.csv").write_text("source,target\nnorth,east\n")
    for table, data, said in (
        (shops, {"graph": str(tmp_path / "graph.csv")}, "not in the data: east"),
        (shops, {"target": "nrth"}, "north"),
        (shops[:60], {}, "too few for data.horizon=12"),
    ):
        with pytest.raises(UserError, match=said):
            trained(tmp_path, table, **data)


def test_a_dead_sensor_is_pointed_out_and_the_night_is_not(shops, tmp_path):
    speed = np.where((HOURS.day == 9) & (HOURS.month == 1), 0, np.random.default_rng(0).normal(60, 5, 1500))
    table = pd.DataFrame(
        {"when": HOURS, "speed": speed, "solar": np.sin((HOURS.hour - 6) / 12 * np.pi).to_numpy().clip(0).round(2)}
    )
    assert "dead sensor in speed. If so" in own(tmp_path, table, "task=forecast").describe()["check"]


def test_forecasts_made_elsewhere_are_scored(tmp_path):
    cli("data", "data=toy_road", "out=splits", cwd=tmp_path, check=True)
    frames, starts = np.load(tmp_path / "splits/frames.npy"), pd.read_csv(tmp_path / "splits/test_targets.csv").frame
    guess = frames[starts.to_numpy()[:, None] + np.arange(6)] + 2
    assert stgan_bench.score(guess[None], "toy_road", "theirs", output_dir=tmp_path).scores["crps"] == pytest.approx(2)


def test_daily_graphs_are_downloaded_in_their_published_form(tmp_path, monkeypatch):
    monkeypatch.setenv("STGAN_DATA_DIR", str(tmp_path))
    edges = np.array([[0, 0, 4], [2, 1, 2]], "<i4")
    with serving({"/W1.txt": b"1 5 0.5\r\n", "/W2.txt": b"", "/W3.txt": b"2 3 1\n"}) as url:
        file = PublicFile("edges.npz", url + "/W{}.txt", hashlib.sha256(edges.tobytes()).hexdigest())
        np.testing.assert_array_equal(sensors._daily_edges(file, 3), edges)
    np.testing.assert_array_equal(sensors._daily_edges(file, 3), edges)


def test_the_unusual_columns_of_a_test_split_are_forecast_too(tmp_path):
    late, rise = np.arange(1500) >= 1300, np.arange(1500) / 2
    table = pd.DataFrame({"when": HOURS, "new": 500.0 * late, "frost": 60 - rise / 10, "meter": 123_456_789 + rise})
    for model in ("last_value", "ridge"):
        means = trained(tmp_path, table, model, horizon=1).sample().set_index("series")["mean"]
        assert means.tolist() == pytest.approx([500, -15, 123_457_539], abs=0.6)


def test_each_id_reads_its_own_known_column(shops, tmp_path):
    prices = np.random.default_rng(1).choice([1.0, 2.0], (3, 1500))
    table = pd.concat(
        [
            pd.DataFrame({"id": k, "when": HOURS, "price": p, "sales": 9 - 4 * p, "sale": 0})
            for k, p in enumerate(prices)
        ]
    )
    run = trained(tmp_path, table, known=["price", "sale"], horizon=1)
    assert (run.scores["mae"] < 0.05, "0 | sale" in run.record.about["not learnt"]) == (True, True)


def test_steps_stay_true_when_coarsened_missing_or_in_summer_time(tmp_path):
    def table(times):
        return pd.DataFrame({"when": times, "x": np.random.default_rng(0).normal(size=len(times))})

    coarse = trained(tmp_path, table(pd.date_range("2024-01-01", periods=1803, freq="10min")), step="1h", horizon=1)
    assert coarse.sample(9).when.tolist() == [pd.Timestamp("2024-01-13 13:00")]
    months = table(pd.date_range("2010-01-01", periods=120, freq="MS").delete([40, 41, 42]))
    assert own(tmp_path, months, "task=forecast", "data.horizon=2").describe()["gaps"].startswith("2.5%")
    with pytest.raises(UserError, match="about 1 h apart"):
        trained(tmp_path, table(HOURS), horizon=1, lookback=24).sample(input=months)
    spring = trained(
        tmp_path, table(pd.date_range(end="2024-03-31", periods=300, freq="h")), timezone="Europe/Berlin", horizon=3
    )
    assert spring.sample(9).when.dt.hour.tolist() == [1, 3, 4]
