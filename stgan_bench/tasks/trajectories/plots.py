"""Scenes with their past, their true future and sampled ones."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, INK, REAL, grid, legend
from stgan_bench.tasks.trajectories.data import CrowdData
from stgan_bench.tasks.trajectories.metrics import K


def plots(data: CrowdData, samples: NDArray) -> Iterator[Plot]:
    scenes = data.scenes["test"]
    legible = np.flatnonzero(scenes.sizes <= max(8, np.quantile(scenes.sizes, 0.2)))
    shown = np.unique(legible[np.linspace(0, len(legible) - 1, 6).astype(int)])
    members = [scenes.scene == scene for scene in shown]
    figure, panels = grid(len(shown), columns=3, height=3.2)
    for panel, scene, who in zip(panels, shown, members, strict=True):
        _draw(panel, scenes.paths[who], samples[:K, who], data.observed, scenes.paths.shape[1])
        panel.set_title(f"scene {scene}")
    legend(figure, past=INK, true_future=REAL, samples=GENERATED)
    yield Plot("scenes", "Test scenes with 20 sampled futures, in metres. A dot marks the present.", figure, True)

    who, length = max(members, key=np.sum), scenes.paths.shape[1]
    figure, [panel] = grid(1, columns=1, height=4)
    legend(figure, past=INK, true_future=REAL, samples=GENERATED)
    steps = np.unique(np.linspace(2, length, 12).astype(int))
    frames = [partial(_draw, panel, scenes.paths[who], samples[:K, who], data.observed, until) for until in steps]
    yield Plot("animation", "One scene as it unfolds.", figure, True, frames)


def _draw(panel: Axes, paths: NDArray, futures: NDArray, observed: int, until: int) -> None:
    for artist in list(panel.collections):
        artist.remove()
    sampled = np.concatenate(
        [np.broadcast_to(paths[:, :observed], (len(futures), *paths[:, :observed].shape)), futures], 2
    )
    sampled = sampled.reshape(-1, *paths.shape[1:])
    for lines, colour, width, alpha in (
        (sampled[:, observed - 1 : until], GENERATED, 0.7, 0.35),
        (paths[:, observed - 1 : until], REAL, 1.8, 1),
        (paths[:, : min(observed, until)], INK, 1.8, 1),
    ):
        panel.add_collection(LineCollection(list(lines), colors=colour, linewidths=width, alpha=alpha), autolim=False)
    x, y = paths[:, min(observed, until) - 1].T
    panel.scatter(x, y, s=16, color=INK, zorder=3)
    panel.update_datalim(np.r_[sampled, paths].reshape(-1, 2))
    panel.set_aspect("equal", "datalim")
    panel.autoscale_view()
