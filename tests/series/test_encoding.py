"""A user's table comes back with every column, and with what held in it."""

import importlib.util
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import MODELS, SUITED_DATA, cli, own, tiny

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.tasks.series.encoding import shown

pytestmark = pytest.mark.usefixtures("no_plots")
_module = importlib.util.spec_from_file_location("wards", Path(__file__).parents[2] / "docs/example/wards.py")
_module.loader.exec_module(example := importlib.util.module_from_spec(_module))
RANDOM = np.random.default_rng


def trained(folder, table, model="copula", settings=None, **data):
    settings = {f"data.{key}": value for key, value in data.items()} | (settings or {})
    return stgan_bench.train(model, table, settings, preset="quick", output_dir=folder, progress=False)


def briefly(model):
    pairs = (word.split("=") for word in tiny(model) if word.startswith("model."))
    return {key: int(value) for key, value in pairs}


@pytest.fixture(scope="module")
def stays():
    return example.wards(600)


@pytest.fixture(scope="module")
def by_copula(stays, tmp_path_factory):
    return trained(tmp_path_factory.mktemp("copula"), stays)


def runs_of(flags):
    return flags.sum() / (flags & ~flags.shift(fill_value=False)).sum()


def test_the_training_windows_decode_to_themselves(stays, tmp_path):
    data = own(tmp_path, stays, "data.exact_bounds=true")
    decoded, real = data.spec.encoding.decode(data.train("cpu")[:].numpy()), data.sequences(data.starts["train"])
    whole = ~np.isnan(shown(real))
    np.testing.assert_array_equal(shown(decoded), shown(real))
    np.testing.assert_array_equal(decoded["categories"][whole.any(2)], real["categories"][whole.any(2)])
    assert len(set(real["lengths"])) > 30


def test_the_summary_says_what_was_found(stays, tmp_path):
    table = stays.assign(note=[f"seen {row}" for row in range(len(stays))], unit=stays.unit.where(stays.id > 1, "vip"))
    facts = own(tmp_path, table).describe()
    assert facts["categories"] == "unit (3 values), state (3 values)"
    assert facts["static"] == "unit, age"
    assert facts["rules"] == "steps never falls, diastolic <= systolic"
    assert facts["pooled"].endswith("1 of unit")
    assert facts["text left out"].startswith("note, ")
    assert "vip" not in str(own(tmp_path, table).spec)


@pytest.mark.parametrize("model", [name for name, task in MODELS if task == "series" and name not in SUITED_DATA])
def test_every_model_gives_every_column_back(model, tmp_path):
    table = example.wards(60).groupby("id").head(14).assign(fed=lambda t: t.pulse % 2 == 0)
    samples = trained(tmp_path, table, model, briefly(model) | {"metrics": ["distance"]}).sample(30, seed=0)
    assert [name for name in samples if name != "step"] == [name for name in table if name in samples]
    assert set(table) - set(samples) <= {"time"}
    assert samples.dtypes[["age", "steps", "fed"]].tolist() == [int, int, bool]
    assert set(samples.state) <= set(table.state)
    assert (samples.groupby("id")[["unit", "age"]].nunique() == 1).all(axis=None)
    assert (samples.diastolic <= samples.systolic).all()
    assert not (samples.groupby("id").steps.diff() < 0).any()


def test_shares_runs_lengths_and_relations_are_as_in_the_data(stays, by_copula):
    samples = by_copula.sample(2000, seed=0)
    for name in ("unit", "state"):
        assert (
            samples[name].value_counts(normalize=True) - stays[name].value_counts(normalize=True)
        ).abs().max() < 0.06
    for measure, tolerance in (
        (lambda t: t.oxygen.isna().mean(), 0.2),
        (lambda t: runs_of(t.oxygen.isna()), 0.35),
        (lambda t: (t.state != t.state.shift()).mean(), 0.35),
        (lambda t: (t.groupby("id").steps.diff() == 0).mean(), 0.05),
        (lambda t: t.groupby("id").size().quantile([0.1, 0.5, 0.9]).to_numpy(), 0.15),
        (lambda t: t.groupby("unit").pulse.mean().to_numpy(), 0.03),
        (lambda t: t.groupby("unit").age.mean().to_numpy(), 0.08),
    ):
        assert measure(samples) == pytest.approx(measure(stays), rel=tolerance)
    assert by_copula.sample(50, missing=False).notna().all(axis=None)


def test_scores_of_the_table_see_what_is_wrong(stays, by_copula, tmp_path):
    shuffled, replayed = (trained(tmp_path, stays, model).scores for model in ("shuffle", "replay"))
    assert shuffled["category_transitions"] > 2 * replayed["category_transitions"]
    assert shuffled["missing_run"] < replayed["missing_run"] / 2
    noise = trained(tmp_path, stays, "ar1").scores
    assert noise["category_relation"] > 1.3 * replayed["category_relation"]
    assert "Every rule holds in every row." in by_copula.record.remarks


@pytest.mark.parametrize("model", ["copula", "flow", "rcgan"])
def test_where_fixes_static_columns(model, stays, tmp_path):
    run = trained(tmp_path, stays, model, briefly(model) | {"metrics": ["distance"]}, label="unit")
    icu = run.sample(40, where={"unit": "icu"}, seed=0)
    assert (set(icu.unit), icu.id.nunique()) == ({"icu"}, 40)
    assert icu.pulse.mean() > stays.query("unit == 'surgery'").pulse.mean() + 4
    assert set(run.sample(5, label="ward").unit) == {"ward"}
    if model != "rcgan":
        assert set(run.sample(10, where={"age": 60, "Unit": "surgery"}, seed=0).age) == {60}


def test_where_says_why_it_cannot(by_copula):
    for where, said in (
        ({"state": "asleep"}, "state is not one. These are: unit, age"),
        ({"unit": "icy"}, "icu"),
        ({"age": 300}, "it is from"),
        ({"unit": "icu", "age": 28}, r"Only \d+ of 2\d,\d+ sequences have unit = icu and age = 28"),
    ):
        with pytest.raises(UserError, match=said):
            by_copula.sample(500, where=where, seed=0)


@pytest.fixture
def books():
    random, count = RANDOM(0), 1100
    close = (100 + random.normal(size=count).cumsum()).round(2)
    opening = (np.r_[100, close[:-1]] + random.normal(0, 0.3, count)).round(2)
    cash, card, spent = random.gamma(4, [[10], [30], [40]], (3, count)).round(2)
    wicks = random.exponential(0.5, (2, count)).round(2)
    high, low = np.maximum(opening, close) + wicks[0], np.minimum(opening, close) - wicks[1]
    columns = {"open": opening, "high": high, "low": low, "close": close, "total": cash + card, "cash": cash}
    columns |= {
        "card": card,
        "spent": spent,
        "net": cash + card - spent,
        "left": 9000 - random.poisson(2, count).cumsum(),
    }
    return pd.DataFrame(columns).round(2)


def test_orders_sums_and_trends_hold_in_every_row(books, tmp_path):
    run = trained(tmp_path, books)
    assert "total = cash + card, net = cash + card - spent, left never rises" in run.record.about["rules"]
    for x in (run.sample(300, seed=0), run.sample(length=3000, seed=0)):
        assert ((x.low <= x[["open", "close"]].min(axis=1)) & (x[["open", "close"]].max(axis=1) <= x.high)).all()
        np.testing.assert_allclose([x.total, x.net], [x.cash + x.card, x.total - x.spent], atol=1e-6)
        assert not (x.groupby("sequence").left.diff() > 0).any()
    assert x.left.diff().mean() == pytest.approx(-2, rel=0.15)
    free = trained(tmp_path, books, rules=False)
    assert (free.sample(300, seed=0).eval("close > high")).mean() > 0.02
    assert run.scores["distance"] < 1.1 * free.scores["distance"]


@pytest.mark.parametrize("seed", range(5))
def test_chance_makes_no_rule(seed, tmp_path):
    random = RANDOM(seed)
    walks = random.normal(size=(1100, 12)).cumsum(0) + random.normal(0, 30, 12)
    assert (
        "rules"
        not in own(tmp_path, pd.DataFrame(np.c_[walks, random.normal(size=(1100, 5))]).add_prefix("x")).describe()
    )


def test_rules_can_be_added_and_dropped(books, tmp_path):
    run = trained(tmp_path, books, rules=["cash <= card", "not left never rises"])
    assert run.sample(200, seed=0).eval("cash <= card").all()
    assert "never" not in run.record.about["rules"]
    for rule, said in (("cash <= crad", "card"), ("not cash <= net", "not among the rules"), ("cash", "Cannot read")):
        with pytest.raises(UserError, match=said):
            trained(tmp_path, books, rules=[rule])


def test_events_come_back_with_their_own_times(tmp_path):
    random = RANDOM(0)
    waits = random.exponential(600, (300, 12)).round()
    waits[:, 0] = 86_400 * random.integers(100, size=300) + random.normal(9 * 3600, 1800, 300).round()
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(waits.cumsum(1).ravel(), "s")
    table = pd.DataFrame({"id": np.arange(300).repeat(12), "time": times, "amount": random.gamma(2, 9, 3600).round(2)})
    with pytest.raises(UserError, match=r"data\.step=events"):
        trained(tmp_path, table)
    samples = trained(tmp_path, table, step="events").sample(500, seed=0)
    gaps = samples.groupby("id").time.diff().dt.total_seconds().dropna()
    assert gaps.quantile([0.25, 0.5, 0.9]).tolist() == pytest.approx(-600 * np.log([0.75, 0.5, 0.1]), rel=0.15)
    assert samples.groupby("id").time.first().dt.hour.between(7, 10).mean() > 0.95
    assert samples.time.dt.date.nunique() > 80


def test_an_export_can_be_scored_as_samples_made_elsewhere(stays, by_copula, tmp_path):
    again = stgan_bench.score(by_copula.sample(420, seed=0), stays, "again", metrics="quick", output_dir=tmp_path)
    assert again.scores["value_distance"] < 0.25


def test_one_command_for_a_newcomer(tmp_path):
    example.wards(120).to_csv(tmp_path / "wards.csv", index=False)
    words = "data=custom_series", "data.path=wards.csv", "preset=quick", "model.iterations=5"
    said = cli("train", *words, cwd=tmp_path, check=True).stdout
    assert said.startswith("flow on custom_series")
    assert "The shares of its categories are off by" in said
    command = next(line for line in said.splitlines() if line.startswith("Sample:")).split()[2:]
    cli(*command, "n=7", "where={unit:icu}", "start=2025-03-01T06:00", cwd=tmp_path, check=True)
    samples = pd.read_csv(tmp_path / "synthetic.csv")
    assert list(samples) == list(example.wards(2))
    assert (set(samples.unit), set(samples.groupby("id").time.first())) == ({"icu"}, {"2025-03-01 06:00:00"})


def panel(ids=80, steps=12, **columns):
    shape = (ids, steps)
    columns = {"id": np.arange(ids)[:, None], "x": RANDOM(9).normal(size=shape).round(2)} | columns
    return pd.DataFrame({name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()})


def test_no_single_record_is_named_in_what_is_safe_to_share(tmp_path):
    kinds = np.array(["a", "b"] * 39 + ["secret", "hidden"])[:, None]
    visits, rain = RANDOM(0).integers(1, 200, (80, 12)).cumsum(1), RANDOM(1).poisson(0.3, (80, 12)) * 1.5
    rain[3, 4] = 4294967295
    table = panel(kind=kinds, t=visits - visits[:, :1], rain=rain)
    run = trained(tmp_path, table, "ar1", label="kind", step="row")
    assert not run.record.real_records
    assert not [name for name in ("spec.json", "result.json") if "secret" in (run.path / name).read_text()]
    assert run.sample(1).step.tolist() == list(range(12))
    assert all(
        number["depth"] < 10 for number in json.loads((run.path / "spec.json").read_text())["encoding"]["numbers"]
    )
    few = panel(6, 400, salary=RANDOM(0).normal(5e4, 1e4, (6, 1)).round(2))
    assert "samples" in trained(tmp_path, few, "ar1").record.real_records


def test_rules_leave_the_columns_that_they_bind_as_they_were(tmp_path):
    random, shape = RANDOM(0), (400, 12)
    capacity, limit = random.integers(20, 60, (400, 1)), random.integers(500, 5000, (400, 1))
    bikes, (adults, kids) = random.binomial(capacity, 0.5, shape), random.poisson(1.2, (2, *shape))
    spent = (limit * random.random(shape) * (random.random(shape) < 0.2)).round()
    meter = np.where(np.arange(12) % 3, np.nan, random.poisson(9, shape).cumsum(1))
    columns = {"capacity": capacity, "bikes": bikes, "free": capacity - bikes, "limit": limit, "spent": spent}
    run = trained(tmp_path, panel(400, **columns, adults=adults, kids=kids, guests=adults + kids, meter=meter))
    x = run.sample(300, seed=0)
    assert (x.groupby("id").capacity.nunique() == 1).all()
    assert x.eval("capacity == bikes + free and free >= 0 and guests == adults + kids and spent <= limit").all()
    assert (x.spent == 0).mean() == pytest.approx(0.8, abs=0.04)
    assert x.dropna().groupby("id").meter.diff().median() == pytest.approx(27, rel=0.2)


def test_events_keep_to_opening_hours(tmp_path):
    random = RANDOM(0)
    days = np.busday_offset("2024-01-01", np.sort(random.integers(40, size=(80, 12))))
    times = np.sort(days + random.integers(9 * 3600, 17 * 3600, (80, 12)).astype("timedelta64[s]"))
    drawn = trained(tmp_path, panel(time=times), step="events").sample(200, seed=0).time
    assert (set(drawn.dt.hour), set(drawn.dt.day_of_week)) == (set(range(9, 17)), set(range(5)))


def test_the_parts_of_a_compound_id_come_back(tmp_path):
    ids = np.arange(80)[:, None]
    table = panel(store=np.array([*"ABCDEFGH"])[ids // 10], item=np.array([*"abcdefghij"])[ids % 10]).drop(columns="id")
    samples = trained(tmp_path, table, id=["store", "item"]).sample(200, seed=0)
    assert (list(samples), samples.store.nunique()) == (["sequence", "step", "x", "store", "item"], 8)
