"""A run's verdict, its breakdowns, its figures and its page."""

import base64
import shlex

import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from support import NAMES, TINY_DATA, cli, dataset, own, planned, runs, skip_unless, tiny

from stgan_bench import figures
from stgan_bench.config import catalogue
from stgan_bench.figures import fonts
from stgan_bench.figures.files import encode
from stgan_bench.figures.labels import labels
from stgan_bench.records.verdict import Verdict
from stgan_bench.runner.gallery import side_by_side
from stgan_bench.runner.parts import load_task

TASKS = list(catalogue.options("task"))


def baseline(task, index=0):
    names = catalogue.entry("task", task)["_baselines_"]
    return (names if len(names) > 1 else ["replay", *names])[index]


def drawn(figure):
    return [line.get_ydata() for panel in figure.axes for line in panel.lines]


@pytest.mark.parametrize("task", TASKS)
def test_every_task_has_a_report_and_a_figure_of_several_runs(task, inspected, tmp_path, monkeypatch):
    draws = ["data.draws=9"] if task == "forecast" else []  # enough for a calibration curve
    run = planned(tmp_path, *tiny(baseline(task), task), *draws)
    record = run.execute()
    assert run.folder.report.stat().st_size < 3e6
    page, verdict = inspected(run.folder.report), Verdict.of(record)
    assert page.locator(".verdict").inner_text().split("\n")[0] == verdict.headline
    assert page.locator(".verdict").bounding_box()["y"] < 200
    assert page.locator(".parts tbody tr").count() > 1 or task == "anomalies"  # whose toy is one recording
    assert page.locator("img").count() >= (1 if task in ("imputation", "anomalies", "embedding") else 2)

    monkeypatch.setattr("stgan_bench.runner.report.chain", lambda *plots: [])
    other = planned(tmp_path / "elsewhere", *tiny(baseline(task, 1), task), *draws)
    assert record.baselines[baseline(task, 1)][record.rank_by] == other.execute().scores[record.rank_by]

    with figures.style(in_a_column=True):
        figure = side_by_side({"one": run.folder.path, "$other$": other.folder.path})
        pdf = encode(figure, "pdf")
    panels = [panel for panel in figure.axes if panel.get_title()]
    assert [panel.get_title() for panel in panels] == ["real data", "one", "$other$"]
    assert len({(panel.get_xlim(), panel.get_ylim()) for panel in panels}) == 1
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert b"/MediaBox [ 0 0 230.4 " in pdf


@pytest.mark.parametrize(
    ("score", "fields", "headline"),
    [
        (2.0, {}, "It beats the baselines copula and shuffle."),
        (3.05, {}, "It is level with the baseline copula."),
        (4.0, {}, "It loses to the baseline copula."),
        (4.0, {"better": "higher"}, "It loses to the baseline shuffle."),
        (1.0, {"flags": {"copies": "It copies."}}, "It is flagged “copies”, so its scores may mislead."),
        (4.0, {"flags": {"collapsed": ""}}, "It is flagged “collapsed”. It loses to the baseline copula."),
        (2.0, {"baselines": {}}, "No baseline was scored beside it. Train one, and compare the two."),
        (2.0, {"scores": {}, "split": {"test": 0}}, "Nothing was held out, so the run is not ranked."),
    ],
)
def test_the_verdict(score, fields, headline):
    baselines = {"shuffle": {"distance": 9.0}, "copula": {"distance": 3.0}}
    [record] = runs("a", [score], better=fields.get("better", "lower"), baselines=baselines)
    assert Verdict.of(record.model_copy(update=fields)).headline == headline


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize(
    ("task", "names"),
    [
        ("series", ["value_distance", "increment_distance", "spectrum_distance"]),
        ("demand", ["crps", "mae"]),
        ("links", ["mae", "mismatch"]),
        ("trajectories", ["ade_scene", "ade_pedestrian", "ade_mean"]),
    ],
)
def test_a_breakdown_averages_to_its_score(task, names, tmp_path):
    run = planned(tmp_path, *tiny(baseline(task, 1), task), *["data.horizon=2"] * (task == "demand"))
    scores = run.execute().scores
    for breakdown in run.task.views.breakdowns(run.data, run.folder.read_samples()):
        means = [breakdown.scores[name].mean() for name in names]
        assert means == pytest.approx([scores[name] for name in names], rel=1e-4)


def test_the_weakest_part_is_the_one_that_was_spoilt():
    for name, part in (("series", np.s_[..., 1]), ("mobility", np.s_[:, 1]), ("links", np.s_[:, 1])):
        data, task = dataset(*TINY_DATA[name]), load_task({"_task_": name})
        samples = task.real(data, "test").astype(float)
        samples[part] += 1000
        [breakdown] = task.views.breakdowns(data, samples)
        assert breakdown.scores[task.rank_by].argmax() == 1


@pytest.mark.usefixtures("no_plots")
def test_baselines_change_no_training_and_the_kept_weights_are_named(tmp_path, monkeypatch):
    run = planned(tmp_path / "with", *tiny("rcgan"), "model.generator_lr=0.3")
    record = run.execute()
    checks = pd.read_csv(run.folder.history).dropna(subset="validation").set_index("iteration")["validation"]
    assert checks[record.phases["joint"].kept] == pytest.approx(record.validation)
    assert checks.nunique() == 3

    monkeypatch.setattr(type(run.task), "is_small", lambda *_: False)
    alone = planned(tmp_path / "without", *tiny("rcgan"), "model.generator_lr=0.3")
    assert record.baselines
    assert not alone.execute().baselines
    assert alone.folder.samples.read_bytes() == run.folder.samples.read_bytes()
    assert not {name for name in record.code_files if "baselines" in name or "figures" in name}


@pytest.mark.usefixtures("no_plots")
def test_only_the_report_names_a_users_nodes(tmp_path):
    random, people = np.random.default_rng(0), [f"person{n}" for n in range(6)]
    ends = {end: random.choice(people, 400) for end in ("source", "target")}
    pd.DataFrame(ends | {"time": np.arange(400) // 10}).to_csv(tmp_path / "a.csv", index=False)
    sizes = "data.targets=2", "data.validation=1", "data.step=1"
    run = planned(tmp_path, "model=window_mean", "data=custom_links", f"data.path={tmp_path / 'a.csv'}", *sizes)
    assert "report.html" in run.execute().real_records
    holders = {file.name for file in tmp_path.glob("*/**/*.*") if file.is_file() and b"person" in file.read_bytes()}
    assert holders == {"report.html", "spec.json"}


def test_the_terminal_ends_with_the_verdict_and_names_stay_text(inspected, tmp_path):
    names = [*NAMES, "温度", "\U00017000"]  # few machines have a font for Tangut
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 6)).cumsum(0).round(2), columns=names)
    table.to_csv(tmp_path / "a.csv", index=False)
    words = "model=copula", "data=custom_series", "data.path=a.csv", "data.window=6", "preset=quick"
    shown = cli("train", *words, "wandb.mode=disabled", cwd=tmp_path, check=True).stdout.splitlines()
    report = tmp_path / shown[-1].removeprefix("Report: ")
    page = inspected(report)
    verdict = [line for line in page.locator(".verdict").inner_text().splitlines() if line]
    assert [line.strip() for line in shown[-3 - len(verdict) : -3]] == verdict
    assert shown[-2].startswith("Sample: stgan-bench sample run=")
    assert any("weakest columns" in line for line in verdict)
    assert sorted(page.locator(".parts tbody th").all_inner_texts()) == sorted(names)
    assert not page.locator("script").count()
    if not fonts._family(names[-1]):
        source = page.get_by_alt_text("densities").get_attribute("src")
        svg = base64.b64decode(source.partition(",")[2]).decode()
        assert all(f">{name}<" in svg for name in ("&lt;script&gt;", "$x$", names[-1]))
    cli(*shlex.split(page.locator("pre").last.inner_text())[1:], cwd=report.parent, check=True)
    assert len(pd.read_csv(report.with_name("samples.csv"))) == 6000


def test_a_name_in_chinese_gets_a_font():
    font_manager.fontManager.ttflist[:] = font_manager.FontManager().ttflist  # matplotlib's list may be out of date
    fonts._family.cache_clear()
    skip_unless(fonts._family("温"), "no Chinese font")
    figure, [panel] = figures.grid(1, 1, 2)
    panel.set_title("温度 é")
    assert fonts.cover(figure)
    figure.draw_without_rendering()
    assert fonts._family("温") in panel.title.get_fontfamily()


def test_long_names_stay_distinct():
    names = [f"Average hourly electricity consumption of building {n}, in kWh, as metered" for n in "AB"]
    a, b, *others = labels([*names, "温" * 30, "short", "same", "same"], 26)
    assert ("g A," in a, "g B," in b, len(a), len(b)) == (True, True, 26, 26)
    assert others == ["温" * 12 + "…", "short", "same (5)", "same (6)"]


def test_a_gap_in_a_series_is_drawn_as_a_gap(tmp_path):
    values = np.random.default_rng(0).integers(100, size=600) * 1000.0
    values[::3] = np.nan  # a line across it would pass through no multiple of 1000
    values += np.arange(600) ** 2 * 1e-3
    data = own(tmp_path, pd.DataFrame({"t": range(600), "x": values}), "data.window=6", "data.features=x")
    samples = data.as_observed(np.full((data.sample_count, 6, 1), -1.0))
    with figures.style():
        plots = {plot.name: plot.figure for plot in load_task({"_task_": "series"}).views.plots(data, samples)}
    for curve in (*drawn(plots["examples"]), *drawn(plots["neighbours"])):
        assert np.isnan(curve).sum() == 2
        assert np.isin(curve[np.isfinite(curve)].round(3), [-1, *values.round(3)]).all()


def test_a_bridged_position_is_drawn_as_a_gap(tmp_path):
    rows = [(f, who, 0.3 * f, who + f % 2 / 9) for f in range(400) for who in (0, 1) if who or f % 5 != 2]
    data = own(tmp_path, pd.DataFrame(rows, columns=["frame", "pedestrian", "x", "y"]), kind="trajectories")
    _, [panel] = figures.grid(1, 1, 2)
    load_task({"_task_": "trajectories"}).views.glance(panel, data, None)
    holed, whole = (np.isnan(path.vertices[:, 0]) for path in panel.collections[1].get_paths())
    assert (holed.sum() >= 2, whole.sum()) == (True, 0)
