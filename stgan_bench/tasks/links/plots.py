"""True and predicted snapshots, and the error over time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, INK, grid, legend
from stgan_bench.tasks.links.data import NetworkData
from stgan_bench.tasks.links.metrics import by_target


def plots(data: NetworkData, samples: NDArray) -> Iterator[Plot]:
    targets = data.targets["test"]
    truth, shown = data.snapshots[targets], np.unique(np.linspace(0, len(targets) - 1, 4).astype(int))
    figure, panels = grid(2 * len(shown), columns=max(len(shown), 2), height=2.7)
    cells = [(name, stack, index) for name, stack in (("true", truth), ("predicted", samples)) for index in shown]
    for panel, (name, stack, index) in zip(panels, cells, strict=True):
        panel.imshow(
            np.ma.masked_equal(np.sqrt(stack[index]), 0), cmap="viridis_r", vmin=0, vmax=np.sqrt(data.spec.cap)
        )
        panel.set(title=f"{name}: snapshot {targets[index]}", xticks=[], yticks=[])
    yield Plot("snapshots", "Weights on a square-root scale, darker for heavier. White is no edge.", figure, True)

    figure, panels = grid(3, columns=3, height=2.4)
    for predicted, colour in ((data.snapshots[targets - 1], INK), (samples, GENERATED)):
        errors = by_target(truth, predicted)
        for panel, name in zip(panels, ("rmse", "kl", "mismatch"), strict=True):
            panel.plot(targets, errors[name], ".-", color=colour, markersize=3)
            panel.set(title=name, xlabel="snapshot")
    legend(figure, predicted=GENERATED, last_snapshot_repeated=INK)
    yield Plot("errors", "The error at each test snapshot.", figure)
