"""How generated series are shown. With many columns, each figure shows an evenly spread few."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from matplotlib.axes import Axes
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot, Trial
from stgan_bench.figures import GENERATED, REAL, grid, legend
from stgan_bench.figures.labels import labels, spread
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series import profile_plots, table_plots
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.metrics.classes import each_rare_class
from stgan_bench.tasks.series.metrics.distances import Summary, _reference, lagged_correlations, wasserstein
from stgan_bench.tasks.series.metrics.neighbours import nearest_training
from stgan_bench.tasks.series.metrics.statistics import autocorrelation

WINDOWS, EMBEDDED, EXAMPLES = 2000, 300, 8
CPU = torch.device("cpu")


def _numbers(stored: NDArray | Sequences) -> NDArray:
    return stored["samples"] if isinstance(stored, dict) else stored


def plots(data: SeriesData, stored: NDArray | Sequences) -> Iterator[Plot]:
    samples = _numbers(stored)
    real, fake = data.windows("train", WINDOWS), some(samples, WINDOWS)
    measured, generated = _with_gaps(data, None, WINDOWS), _with_gaps(data, samples, WINDOWS)
    names = labels([column.name for column in data.spec.columns], 26)
    standardised = data.standardised(real), data.standardised(fake)
    gaps = " Real data's gaps stay gaps, and the scored samples share them." * data.has_gaps
    filled = " As in the scores, gaps are bridged with straight lines in both." * data.has_gaps
    yield _remarked(_examples(measured, generated, names), gaps)
    yield from profile_plots.plots(Trial.of(data, stored, "test", CPU), names)
    yield from table_plots.plots(data, stored) if data.spec.encoding and isinstance(stored, dict) else ()
    yield _remarked(_embeddings(*standardised), filled)
    # A bar in a tail may be one record.
    yield replace(_densities(measured, generated, names), shows_real_records=data.own)
    yield _remarked(_autocorrelations(*standardised, names), filled)
    if len(names) > 1:
        yield _remarked(_correlations(*standardised, [column.name for column in data.spec.columns]), filled)
    yield _remarked(_neighbours(data, samples, names), gaps)


def breakdowns(data: SeriesData, stored: NDArray | Sequences) -> Iterator[Breakdown]:
    """Each distance is a mean over columns, and these are its terms."""
    fake, (train, test, real) = Summary.of(data.standardised(_numbers(stored))), _reference(data, "test")
    step_size, floor = np.abs(train.increments).mean(1), 1e-3 * train.amplitudes.mean(0) + 1e-6
    scores = {
        "value_distance": wasserstein(fake.values, test.values),
        "increment_distance": wasserstein(fake.increments, test.increments) / np.where(step_size > 0, step_size, 1),
        "spectrum_distance": np.abs(np.log((fake.amplitudes + floor) / (test.amplitudes + floor))).mean(0),
        "correlation_distance": np.sqrt(np.square(fake.correlations - test.correlations).mean((0, 2))),
    }
    distance = np.mean([(scores[name] + 1e-4) / (real[name] + 1e-4) for name in scores], 0)
    yield Breakdown("column", [column.name for column in data.spec.columns], {"distance": distance} | scores)
    rare, of_each = each_rare_class(Trial.of(data, stored, "test", CPU))
    if rare:
        yield Breakdown("rare class", rare, of_each)


def glance(panel: Axes, data: SeriesData, stored: NDArray | Sequences | None) -> None:
    samples = None if stored is None else _numbers(stored)
    _lines(panel, _with_gaps(data, samples, EXAMPLES)[..., 0].T, **(REAL if samples is None else GENERATED).line)
    panel.set(xlabel="step", ylabel=labels([column.name for column in data.spec.columns], 16)[0])


def _with_gaps(data: SeriesData, samples: NDArray | None, limit: int) -> NDArray:
    """Some of the samples, or else of the training windows, with NaN wherever scoring drew a line across a gap."""
    if samples is None:
        return data.cut(data.rows, data.scored_starts("train", limit))
    starts = np.resize(data.scored_starts("train", len(samples)), len(samples))
    return np.where(np.isnan(data.cut(data.rows, some(starts, limit))), np.nan, some(samples, limit))


def _lines(panel: Axes, values: NDArray, **stroke: Any) -> None:
    """With dots where there are gaps: a value between two gaps has no line."""
    panel.plot(values, marker="." if np.isnan(values).any() else "", markersize=3, alpha=0.8, **stroke)


def _remarked(plot: Plot, remark: str) -> Plot:
    return replace(plot, caption=plot.caption + remark)


def _examples(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = spread(names, 4)
    figure, panels = grid(2 * len(shown), columns=max(len(shown), 2), height=2.2)
    for feature, above, below in zip(shown, panels, panels[len(shown) :], strict=False):
        below.sharey(above)
        for panel, windows, look, kind in ((above, real, REAL, "real"), (below, fake, GENERATED, "generated")):
            _lines(panel, some(windows, EXAMPLES)[..., feature].T, **look.line)
            panel.set(title=names[feature], xlabel="step", ylabel=f"{kind} value")
    legend(figure, real=REAL.line, generated=GENERATED.line)
    return Plot("examples", f"Eight real and eight generated windows, in the data's units.{remark}", figure, True)


def _embeddings(real: NDArray, fake: NDArray) -> Plot:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    real, fake = (some(x, EMBEDDED).reshape(-1, x[0].size) for x in (real, fake))
    both = np.concatenate([real, fake])
    both += np.random.default_rng(0).normal(0, 1e-5, both.shape)  # t-SNE cannot place identical points
    components = PCA(min(50, *real.shape), random_state=0).fit(both[: len(real)]).transform(both)
    tsne = TSNE(perplexity=min(40, len(real) - 1), max_iter=300, random_state=0).fit_transform(components)
    figure, panels = grid(2, columns=2, height=4)
    for panel, title, points in zip(panels, ("PCA", "t-SNE"), (components, tsne), strict=True):
        for part, look in ((points[: len(real)], REAL), (points[len(real) :], GENERATED)):
            panel.plot(part[:, 0], part[:, 1], markersize=3.5, alpha=0.55, **look.dots)
        panel.set(title=title, xticks=[], yticks=[], xlabel="first component", ylabel="second component")
    legend(figure, real=REAL.dots, generated=GENERATED.dots)
    return Plot("embeddings", "Whole windows in two dimensions. Dots and crosses should mix everywhere.", figure)


def _densities(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = spread(names, 12)
    figure, panels = grid(len(shown), columns=3 if len(shown) in (5, 6, 9) else 4, height=1.9)
    for panel, feature in zip(panels, shown, strict=True):
        ours, theirs = (x[np.isfinite(x)] for x in (real[..., feature], fake[..., feature]))
        span = np.quantile(np.r_[ours, theirs], [0.002, 0.998]).tolist() if len(ours) else None
        edges = np.histogram_bin_edges([], 40, span)
        shares = [100 * np.histogram(x, edges)[0] / max(len(x), 1) for x in (ours, theirs)]
        panel.stairs(shares[0], edges, fill=True, color=REAL.colour, alpha=0.4)
        panel.stairs(shares[1], edges, linewidth=1.4, **GENERATED.line)
        panel.set_title(names[feature])
    figure.supxlabel("value", fontsize="medium")
    figure.supylabel("share of values (%)", fontsize="medium")
    legend(figure, real=REAL.line | {"linewidth": 7, "alpha": 0.4}, generated=GENERATED.line)
    return Plot("densities", f"The distribution of each column's values, in the data's units.{remark}", figure)


def _autocorrelations(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = spread(names, 8)
    figure, panels = grid(len(shown), columns=3 if len(shown) in (5, 6) else 4, height=1.9)
    for windows, look in ((real, REAL), (fake, GENERATED)):
        for panel, feature, curve in zip(panels, shown, autocorrelation(windows[..., shown]).T, strict=True):
            panel.plot(curve, **look.line)
            panel.set(title=names[feature], xlabel="lag (steps)")
    figure.supylabel("autocorrelation", fontsize="medium")
    legend(figure, real=REAL.line, generated=GENERATED.line)
    return Plot("autocorrelations", f"How each column depends on its own past.{remark}", figure)


def _correlations(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    ours, theirs = (lagged_correlations(x, 1)[0] for x in (real, fake))
    shown = spread(names, 14)[0]
    ticks = np.array(labels(names, 20))[shown]
    figure, panels = grid(3, columns=3, height=3.5)
    matrices = {"real": ours, "generated": theirs, "generated − real": theirs - ours}
    for panel, (title, matrix) in zip(panels, matrices.items(), strict=True):
        image = panel.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
        panel.set_title(title)
        panel.set_xticks(shown, ticks, rotation=90, fontsize=7)
        panel.set_yticks(shown, ticks if panel is panels[0] else [""] * len(shown), fontsize=7)
    figure.colorbar(image, ax=panels, shrink=0.8, label="correlation")
    return Plot("correlations", "Correlations between columns at the same step.", figure)


def _neighbours(data: SeriesData, samples: NDArray, names: list[str]) -> Plot:
    fake = _with_gaps(data, samples, 100)
    starts, ratios = nearest_training(data, some(samples, 100), CPU)
    picks = np.argsort(ratios)[[0, len(fake) // 2, -1]]
    shown, remark = spread(names, 4)
    figure, panels = grid(3 * len(shown), columns=len(shown) if len(shown) > 1 else 3, height=1.7)
    kinds = zip(("most copy-like", "typical", "least copy-like"), picks, strict=True)
    cells = [(kind, pick, feature) for kind, pick in kinds for feature in shown]
    for panel, (kind, pick, feature) in zip(panels, cells, strict=True):
        _lines(panel, data.cut(data.rows, starts[[pick]])[0, :, feature], linewidth=2.2, **REAL.line)
        _lines(panel, fake[pick, :, feature], **GENERATED.line)
        panel.set(title=names[feature], ylabel=kind * (feature == shown[0]))
    figure.supxlabel("step", fontsize="medium")
    legend(figure, nearest_training_window=REAL.line, generated=GENERATED.line)
    caption = f"Three of {len(fake)} samples, each with its nearest training window. Lines that coincide are a copy."
    return Plot("neighbours", caption + remark, figure, True)
