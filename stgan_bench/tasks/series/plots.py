"""The series report's figures. With many features, each shows an evenly spread few."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, REAL, grid, legend, short
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.metrics.distances import lagged_correlations
from stgan_bench.tasks.series.metrics.neighbours import nearest_training
from stgan_bench.tasks.series.metrics.statistics import autocorrelation

WINDOWS, EMBEDDED = 2000, 400


def plots(data: SeriesData, samples: NDArray) -> Iterator[Plot]:
    real, fake = data.windows("train", WINDOWS), some(samples, WINDOWS)
    names = [short(column.name) for column in data.spec.columns]
    standardised = data.standardised(real), data.standardised(fake)
    yield _examples(real, fake, names)
    yield _embeddings(*standardised)
    yield replace(_densities(real, fake, names), shows_real_records=data.own)  # a bar in a tail may be one record
    yield _autocorrelations(*standardised, names)
    if len(names) > 1:
        yield _correlations(*standardised, names)
    yield _neighbours(data, fake, names)


def _spread(names: list[str], limit: int) -> tuple[list[int], str]:
    """Which features to show, and the sentence that says so."""
    shown = np.linspace(0, len(names) - 1, min(limit, len(names))).round().astype(int).tolist()
    return shown, f" {len(shown)} of {len(names)} features are shown." if len(names) > limit else ""


def _examples(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = _spread(names, 4)
    figure, panels = grid(2 * len(shown), columns=max(len(shown), 2), height=2.2)
    for feature, above, below in zip(shown, panels, panels[len(shown) :], strict=False):
        below.sharey(above)
        for panel, windows, colour in ((above, real, REAL), (below, fake, GENERATED)):
            panel.plot(some(windows, 8)[..., feature].T, color=colour, alpha=0.75)
            panel.set_title(names[feature])
    legend(figure, real=REAL, generated=GENERATED)
    return Plot("examples", f"Eight real and eight generated windows, in real units.{remark}", figure, True)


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
        for part, colour in ((points[: len(real)], REAL), (points[len(real) :], GENERATED)):
            panel.scatter(part[:, 0], part[:, 1], s=9, color=colour, alpha=0.5, linewidths=0)
        panel.set(title=title, xticks=[], yticks=[])
    legend(figure, real=REAL, generated=GENERATED)
    return Plot("embeddings", "Whole windows in two dimensions. The colours should mix everywhere.", figure)


def _densities(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = _spread(names, 12)
    figure, panels = grid(len(shown), columns=3 if len(shown) in (5, 6, 9) else 4, height=1.9)
    for panel, feature in zip(panels, shown, strict=True):
        ours, theirs = real[..., feature].ravel(), fake[..., feature].ravel()
        edges = np.histogram_bin_edges([], 40, np.quantile(np.r_[ours, theirs], [0.002, 0.998]).tolist())
        panel.stairs(np.histogram(ours, edges)[0] / len(ours), edges, fill=True, color=REAL, alpha=0.4)
        panel.stairs(np.histogram(theirs, edges)[0] / len(theirs), edges, color=GENERATED, linewidth=1.4)
        panel.set(title=names[feature], yticks=[])
    legend(figure, real=REAL, generated=GENERATED)
    return Plot("densities", f"The distribution of each feature's values.{remark}", figure)


def _autocorrelations(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    shown, remark = _spread(names, 8)
    figure, panels = grid(len(shown), columns=3 if len(shown) in (5, 6) else 4, height=1.9)
    for windows, colour in ((real, REAL), (fake, GENERATED)):
        for panel, feature, curve in zip(panels, shown, autocorrelation(windows[..., shown]).T, strict=True):
            panel.plot(curve, color=colour)
            panel.set(title=names[feature], xlabel="lag")
    legend(figure, real=REAL, generated=GENERATED)
    return Plot("autocorrelations", f"How each feature depends on its own past.{remark}", figure)


def _correlations(real: NDArray, fake: NDArray, names: list[str]) -> Plot:
    ours, theirs = (lagged_correlations(x, 1)[0] for x in (real, fake))
    shown = _spread(names, 14)[0]
    labels = [short(names[feature], 14) for feature in shown]
    figure, panels = grid(3, columns=3, height=3.2)
    matrices = {"real": ours, "generated": theirs, "generated − real": theirs - ours}
    for panel, (title, matrix) in zip(panels, matrices.items(), strict=True):
        image = panel.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
        panel.set_title(title)
        panel.set_xticks(shown, labels, rotation=90, fontsize=7)
        panel.set_yticks(shown, labels if panel is panels[0] else [""] * len(shown), fontsize=7)
    figure.colorbar(image, ax=panels, shrink=0.8)
    return Plot("correlations", "Correlations between features at the same step.", figure)


def _neighbours(data: SeriesData, fake: NDArray, names: list[str]) -> Plot:
    fake = some(fake, 100)
    starts, ratios = nearest_training(data, fake, torch.device("cpu"))
    picks = np.argsort(ratios)[[0, len(fake) // 2, -1]]
    shown, remark = _spread(names, 4)
    figure, panels = grid(3 * len(shown), columns=len(shown) if len(shown) > 1 else 3, height=1.7)
    cells = [
        (label, pick, d)
        for label, pick in zip(("most copy-like", "typical", "least copy-like"), picks, strict=True)
        for d in shown
    ]
    for panel, (label, pick, feature) in zip(panels, cells, strict=True):
        panel.plot(data.at(starts[[pick]])[0, :, feature], color=REAL, linewidth=2.2, alpha=0.7)
        panel.plot(fake[pick, :, feature], color=GENERATED)
        panel.set_title(f"{label}: {names[feature]}")
    legend(figure, nearest_training_window=REAL, generated=GENERATED)
    caption = f"Three of {len(fake)} samples, each with its nearest training window. Lines that coincide are a copy."
    return Plot("neighbours", caption + remark, figure, True)
