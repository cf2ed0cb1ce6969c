"""True and predicted snapshots, and the error over time."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot
from stgan_bench.figures import GENERATED, OTHER, grid, legend
from stgan_bench.figures.labels import name_ticks
from stgan_bench.tasks.links.data import NetworkData
from stgan_bench.tasks.links.metrics import by_target


def plots(data: NetworkData, samples: NDArray) -> Iterator[Plot]:
    targets = data.targets["test"]
    truth, shown = data.snapshots[targets], np.unique(np.linspace(0, len(targets) - 1, 4).astype(int))
    figure, panels = grid(2 * len(shown), columns=max(len(shown), 2), height=2.5)
    cells = [(name, stack, index) for name, stack in (("true", truth), ("predicted", samples)) for index in shown]
    for panel, (name, stack, index) in zip(panels, cells, strict=True):
        image = _snapshot(panel, data, stack[index])
        panel.set_title(f"{name}: snapshot {targets[index]}")
        name_ticks(panel, data.spec.names)
    figure.colorbar(image, ax=panels, shrink=0.7, label="weight")
    yield Plot("snapshots", "Edge weights between nodes, on a square-root scale. White is no edge.", figure, True)

    figure, panels = grid(3, columns=3, height=2.4)
    for predicted, look in ((data.snapshots[targets - 1], OTHER), (samples, GENERATED)):
        errors = by_target(truth, predicted)
        for panel, name in zip(panels, ("rmse", "kl", "mismatch"), strict=True):
            panel.plot(targets, errors[name], marker=".", markersize=3, **look.line)
            panel.set(ylabel=name, xlabel="snapshot")
    legend(figure, predicted=GENERATED.line, last_snapshot_repeated=OTHER.line)
    yield Plot("errors", "The error at each test snapshot.", figure)


def breakdowns(data: NetworkData, samples: NDArray) -> Iterator[Breakdown]:
    """Over the edges that leave each node."""
    truth = data.snapshots[data.targets["test"]]
    scores = {
        "rmse": np.sqrt(np.square(truth - samples).mean((0, 2))),
        "mae": np.abs(truth - samples).mean((0, 2)),
        "mismatch": ((truth == 0) != (samples == 0)).mean((0, 2)),
    }
    yield Breakdown("node", data.spec.names, scores, {"mean weight": truth.mean((0, 2))}, data.own)


def glance(panel: Axes, data: NetworkData, samples: NDArray | None) -> AxesImage:
    """The last test snapshot."""
    return _snapshot(panel, data, data.snapshots[-1] if samples is None else samples[-1])


def _snapshot(panel: Axes, data: NetworkData, weights: NDArray) -> AxesImage:
    panel.set(xlabel="target", ylabel="source")
    scale = PowerNorm(0.5, 0, data.spec.cap)
    return panel.imshow(np.ma.masked_equal(weights, 0), cmap="viridis_r", norm=scale, label="weight")
