import csv
import itertools
import random
import shlex

import numpy as np
import pytest
import results
from support import cli, dataset, runs

from stgan_bench.cli.extras import extras
from stgan_bench.config import catalogue, compose
from stgan_bench.errors import UserError
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.chart import quality_against_time
from stgan_bench.leaderboard.regression import compare
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import PUBLISHED, Found, read_records, write_records

HOSTILE = "=<img src=x onerror=\"document.title='run'\"> a_b & 5% | *c* \\input{x}"


def ranking(*groups):
    [table] = Leaderboard([record for group in groups for record in group]).layouts
    return [(line.rank, line.name) for line in table.lines if line.kind == "run"]


def test_the_csv_has_mean_spread_and_failures(tmp_path):
    Leaderboard(runs("a", [1.0, 2.0, 4.5, None], variant=["model.hidden=8"])).write(tmp_path)
    head, scored, failed = csv.reader((tmp_path / "leaderboard.csv").read_text().splitlines())
    assert ",".join(head) == "task,data,model,variant,preset,metric,mean,std,seeds,train_seconds,revision,rank,flags"
    assert scored[:6] == ["series", "stocks", "a", "model.hidden=8", "standard", "distance"]
    assert list(map(float, scored[6:10])) == pytest.approx([2.5, np.std([1, 2, 4.5], ddof=1), 3, 10])
    assert scored[10:] == ["1.1", "1", ""]
    assert failed[5:9] == ["failed_seeds", "1", "", "4"]


def test_ranks_ties_and_copies():
    assert ranking(
        runs("far", [9, 9.1, 9.2]),
        runs("b", [2.1, 2.3, 2.5]),
        runs("a", [2.0, 2.2, 2.4]),
        runs("replay", [1.0], flags={"copies": ""}, kind="baseline", preset="quick"),
        runs("broken", [None]),
    ) == [("1=", "a"), ("1=", "b"), ("3", "far"), ("", "broken"), ("", "replay")]
    assert ranking(runs("low", [1], better="higher"), runs("high", [2], better="higher")) == [
        ("1", "high"),
        ("2", "low"),
    ]


def test_a_flagged_row_ranks_below_all_others_and_ties_with_none_of_them():
    assert ranking(
        runs("collapsed", [1.9, 2.0], flags={"collapsed": ""}),
        runs("few", [0.1], flags={"few": ""}, kind="external"),
        runs("sound", [1.9, 2.1]),
    ) == [("1", "sound"), ("2", "collapsed"), ("", "few")]


def test_one_seed_of_a_baseline_does_not_borrow_a_models_spread():
    model = runs("a", [1.0, 1.5, 2.0, 2.5, 3.0])
    assert ranking(model, runs("b", [3.0], kind="baseline")) == [("1", "a"), ("2", "b")]
    assert ranking(model, runs("b", [2.5], kind="baseline")) == [("1=", "a"), ("1=", "b")]
    assert ranking(model, runs("b", [3.0])) == [("1=", "a"), ("1=", "b")]


@pytest.mark.parametrize(("seeds", "ranked"), [(1, "a"), (2, "a"), (3, "a hidden=8")])
def test_a_variant_needs_three_seeds_to_take_the_rank_from_five(seeds, ranked):
    variant = runs("a", [1.0] * seeds, validation=1, variant=["model.hidden=8"])
    assert ranking(variant, runs("a", [2.0] * 5, validation=2))[0] == ("1", ranked)


def test_a_published_baseline_gives_way_to_ones_own():
    own, published = runs("copula", [3.0], kind="baseline"), runs("copula", [4.0], kind="baseline", published=True)
    board = Leaderboard([*own, *published, *runs("a", [1.0]), *runs("a", [2.0], published=True)])
    assert [(line[2], line[6]) for line in board.long_form()] == [("a", 1), ("a (published)", 2), ("copula", 3)]


def test_the_chart_names_each_variant():
    records = [record for n in (8, 16) for record in runs("a", [n], variant=[f"model.hidden={n}"], validation=n)]
    [legend] = quality_against_time(Leaderboard(records).boards[0]).legends
    assert [text.get_text() for text in legend.texts] == ["a hidden=8", "a hidden=16", "real data"]


def test_validation_and_not_the_test_score_picks_the_variant():
    lucky = runs("a", [1.0], validation=5, variant=["model.hidden=8"])
    assert ranking(lucky, runs("a", [3.0], validation=2), runs("b", [2.0])) == [
        ("1", "b"),
        ("2", "a"),
        ("", "a hidden=8"),
    ]


def test_presets_and_splits_never_share_a_table_and_baselines_stand_in_each():
    records = [*runs("a", [1]), *runs("b", [1], preset="paper"), *runs("c", [1], data_hash="other")]
    boards = Leaderboard([*records, *runs("base", [2], kind="baseline")]).boards
    assert sorted([row.first.model for row in board.rows] for board in boards) == [
        ["a", "base"],
        ["b", "base"],
        ["c"],
    ]
    assert len({board.title for board in boards}) == 3


def test_a_row_holds_each_seed_once_from_the_latest_code_and_metric():
    earlier_code = runs("a", [9, 9, 9, 9], code="old", started="2026-01-01")
    [row] = rows_of(
        [*earlier_code, *runs("a", [1, 3], version=2), *runs("a", [1, 3], version=2), *runs("a", [7], seed=2)]
    )
    assert (row.scores["distance"].mean, row.scores["distance"].seeds, len(row.others[0].records)) == (2, 2, 4)


@pytest.mark.parametrize(("status", "verdict"), [("running", "missing"), ("failed", "failed seed")])
def test_an_unfinished_newer_run_hides_no_finished_row_except_from_the_gate(status, verdict):
    finished, newer = runs("a", [1, 3]), runs("a", [None], status=status, config_id="new", started="2027-02-01")
    board = Leaderboard([*finished, *newer])
    assert [row.scores["distance"].mean for row in board.rows] == [2]
    assert "Newer runs that are not finished, and so not shown: 1." in board.layouts[0].notes
    assert compare(rows_of(finished), board.rows)[0].verdict == verdict


def test_it_rebuilds_byte_for_byte_from_its_own_records_in_any_order(tmp_path):
    records = [*runs("a", [0.1, 0.7, 0.2]), *runs("b", [2, None]), *runs("copula", [3], kind="baseline")]
    Leaderboard(records).write(tmp_path / "first", "pdf", extras(Found(records=records), tmp_path))
    for part, machine in enumerate(["one", "two"]):
        write_records(tmp_path / machine, random.Random(0).sample(read_records(tmp_path / "first"), 6)[part::2])
    cli("leaderboard", "merge=two,one", "out=second", "figures=pdf", cwd=tmp_path, check=True)
    first, second = (
        {p.name: p.read_bytes() for p in (tmp_path / name).rglob("[!.]*.*")} for name in ("first", "second")
    )
    assert first == second
    assert first["stocks_standard.pdf"].startswith(b"%PDF")
    filtered = cli("leaderboard", "merge=first", "model=a,copula", "metric=distance", cwd=tmp_path, check=True).stdout
    assert [line.split()[1] for line in filtered.splitlines() if line[1:2].isdigit()] == ["a", "copula"]


def test_a_rows_command_gives_its_settings():
    values = compose.run_values(["model=rcgan", "model.betas=[0,0.9]", "model.validate_every=null", "data.window=12"])
    [record] = runs("rcgan", [1], data="sines", variant=values["variant"])
    assert compose.run_values(shlex.split(record.command([0]))[2:]) == values


def test_a_damaged_or_later_record_is_named(tmp_path):
    for content, message in (
        ('{"format": 3}', "format 3: upgrade"),
        ('{"form', "line 1, is not a run record"),
    ):
        (tmp_path / "records.jsonl").write_text(content)
        with pytest.raises(UserError, match=message):
            read_records(tmp_path)


def test_names_stay_text(tmp_path):
    Leaderboard(runs(HOSTILE, [1])).write(tmp_path)
    files = {
        suffix: (tmp_path / f"leaderboard.{suffix}").read_text(encoding="utf-8") for suffix in ("csv", "md", "tex")
    }
    assert list(csv.reader(files["csv"].splitlines()))[1][2] == f"'{HOSTILE}"
    assert r"=\<img" in files["md"]
    assert r"a_b \& 5% \| \*c\* \\input{x}" in files["md"]
    assert r"a\_b \& 5\% \textbar{} {*}c{*} \textbackslash{}input\{x\}" in files["tex"]


STORED = runs("a", [1.9, 2.0, 2.1])


@pytest.mark.parametrize(
    ("current", "verdict", "code"),
    [
        (runs("a", [2.68]), "ok", 0),
        (runs("a", [1.0]), "better", 0),
        (runs("a", [2.71]), "worse", 1),
        (runs("a", [1.0, 9.0]), "worse", 1),
        (runs("a", [2.0, None]), "failed seed", 1),
        (runs("a", [2.0], flags={"copies": ""}), "copies", 1),
        (runs("b", [2.0]), "missing", 1),
        (runs("a", [2.0], data_hash="other"), "other data", 2),
        (runs("a", [2.0], version=2), "other metric", 2),
    ],
)
def test_the_gate(current, verdict, code):
    change = compare(rows_of(STORED), rows_of(current))[0]
    assert (change.verdict, change.exit_code) == (verdict, code)


def test_the_gate_as_a_command(tmp_path):
    for name, records in {"stored": STORED, "empty": [], "worse": runs("a", [5.0])}.items():
        write_records(tmp_path / name, records)
    pairs = [("stored", "stored"), ("stored", "empty"), ("worse", "stored")]
    codes = [cli("leaderboard", f"merge={now}", f"against={then}", cwd=tmp_path).returncode for now, then in pairs]
    assert codes == [0, 2, 1]
    assert "| worse | 2.000 | 5.000 | 3.000 |" in (tmp_path / "outputs/leaderboards/local/regression.md").read_text()


def test_published_rows_stand_labelled_beside_a_users_own_on_the_same_split(tmp_path):
    write_records(tmp_path / "mine", runs("mine", [3.0], data="goog", data_hash=dataset("data=goog").hash))
    shown = cli("leaderboard", "merge=mine", "published=true", cwd=tmp_path, check=True).stdout
    assert "copula (baseline, published by stgan-bench)" in shown
    assert "mine" in shown
    assert "stocks" not in shown


@pytest.mark.parametrize("page", results.PAGES, ids=lambda page: page.name)
def test_the_manuals_tables_are_those_of_the_published_records(page):
    text = page.read_text(encoding="utf-8")
    stale = text.replace("-->\n| ", "-->\n| stale ")
    assert stale != text
    assert results.current(stale) == text, "run scripts/results.py"


def test_the_published_leaderboard_is_built_from_its_records(tmp_path):
    Leaderboard(read_records(PUBLISHED)).write(tmp_path)
    for name in ("leaderboard.csv", "leaderboard.md"):
        assert (tmp_path / name).read_bytes() == (PUBLISHED / name).read_bytes()


def test_the_published_experiment_lists_exactly_the_published_runs():
    sweeper, listed = catalogue.entries("experiment")["published"]["hydra"]["sweeper"], []
    for grid in sweeper["grids"]:
        choices = [[f"{key}={x}" for x in str(values).split(",")] for key, values in (sweeper["params"] | grid).items()]
        listed += map(sorted, itertools.product(*choices))
    made = [
        sorted([f"task={r.task}", f"model={r.model}", f"data={r.data}", f"seed={r.seed}", *r.variant])
        for r in read_records(PUBLISHED)
    ]
    assert sorted(listed) == sorted(made)
