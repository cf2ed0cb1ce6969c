"""`compare`, and `list` with its filters."""

import pytest
from scipy.stats import ttest_1samp, ttest_ind
from support import cli, runs

from stgan_bench.cli import display
from stgan_bench.cli.commands import compare as compare_command
from stgan_bench.cli.commands import list as list_command
from stgan_bench.config import catalogue
from stgan_bench.config.overrides import override
from stgan_bench.errors import UserError
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.compare import Side, pairs
from stgan_bench.leaderboard.store import write_records

A, B = [1.0, 1.4, 1.1], [2.0, 2.9, 2.2, 2.6]


def shown(command, *words):
    with display.console.capture() as capture:
        command.run([override(word, []) for word in words])
    return " ".join(capture.get().split())


def difference(*records):
    [pair] = pairs(Leaderboard(records).boards, Side("a"), Side("b"))
    return next(pair.differences())


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [*runs("a", A), *runs("b", B), *runs("a", [9.0], variant=["model.lr=0.001"]), *runs("c", [2.0])]
    records += [
        record
        for name, score in zip("abc", (5.0, 1.0, 3.0), strict=True)
        for record in runs(name, [score], data="energy")
    ]
    write_records(tmp_path / "outputs", [*records, *runs("d", [0.1], data="energy"), *runs("e", [1.0], data="x")])


def test_the_interval_is_welchs_and_a_baseline_has_no_spread():
    for other, expected in (
        (runs("b", B), ttest_ind(A, B, equal_var=False).confidence_interval()),
        (runs("b", [2.0], kind="baseline"), ttest_1samp([x - 2 for x in A], 0).confidence_interval()),
    ):
        found = difference(*runs("a", A), *other)
        assert (found.value - found.margin, found.value + found.margin) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("b", "better", "verdict"),
    [
        (B, "lower", "a is better"),
        (B, "higher", "b is better"),
        (B, None, "they differ"),
        ([1.0, 1.6], "lower", "no clear difference"),
        ([99.0], "lower", "too few seeds"),
    ],
)
def test_verdicts(b, better, verdict):
    assert difference(*runs("a", A, better=better), *runs("b", b, better=better)).verdict == verdict


@pytest.mark.usefixtures("stored")
def test_several_data_sets_get_mean_ranks(tmp_path):
    text = cli("compare", "a=a", "b=b", cwd=tmp_path, check=True).stdout
    assert "a 2.00, b 2.00, over 2 data sets, among the 3 models" in text
    assert "a 2.00, b 2.00" in shown(compare_command, "a=a", "b=c")
    assert "Mean rank" not in shown(compare_command, "a=a", "b=b", "data=stocks")


@pytest.mark.usefixtures("stored")
def test_a_side_is_a_model_a_variant_or_a_folder(tmp_path):
    assert "1.167 ± 0.208 9.000 -7.833 – too few seeds" in shown(compare_command, "a=a", "b=a lr=1e-3")
    for record in runs("far", [20.0, 21.0], preset="quick"):
        record.write(tmp_path / "far, away" / f"seed{record.seed}" / "result.json")
    assert "1.167 ± 0.208 20.50 ± 0.707" in shown(compare_command, "a=a", "b=./far, away")
    assert "1.167 ± 0.208 21.00 -19.83 – too few" in shown(compare_command, "a=a", "b=far, away/seed1")


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a=a"], "two sides"),
        (["a=a", "b=nope"], "Unknown model or run folder 'nope'"),
        (["a=a", "b=a lr=0.002"], "Unknown variant .* Did you mean a model.lr=0.001"),
        (["a=a", "b=e"], "no finished runs on the same data"),
        (["a=a", "b=./outputs"], "holds 9 rows"),
        (["a=a", "b=b", "preset=paper"], "Unknown preset among these runs"),
    ],
)
def test_refusals(words, message):
    with pytest.raises(UserError, match=message):
        shown(compare_command, *words)


def test_list_narrows_to_a_task_or_a_data_set():
    links, energy = shown(list_command, "task=links"), shown(list_command, "data=energy")
    assert ("model=gcngan" in links, "model=timegan" in links) == (True, False)
    assert ("model=timegan" in energy, "model=gcngan" in energy, "data=stocks" in energy) == (True, False, False)
    with pytest.raises(UserError, match="Did you mean gtgan"):
        shown(list_command, "model=gtgn")


def test_list_explains_a_models_settings_from_its_comments(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/base.yaml").write_text(
        "_tasks_: [series]\n_fidelity_: paper\n# of each layer\nwidth: ${preset:1, 2, 3}\nlr: "
        "1e-3  # Adam's\nplain: a\n"
    )
    (tmp_path / "model/mine.yaml").write_text("defaults: [base, _self_]\nlr: 1e-2\n")
    with catalogue.including([tmp_path]):
        text = shown(list_command, "model=mine")
    assert "model=mine paper" in text
    assert "model.width 1 2 3 of each layer model.lr 0.01 0.01 0.01 Adam's model.plain a a a Some" in text
