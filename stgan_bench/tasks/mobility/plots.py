"""The published three-way comparison, matrices, and flows on the map."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, INK, REAL, grid, legend
from stgan_bench.nn.subset import some
from stgan_bench.tasks.mobility.data import CityData
from stgan_bench.tasks.mobility.metrics import BINS, pair_lists

FLOWS_DRAWN = 200


def plots(data: CityData, samples: NDArray) -> Iterator[Plot]:
    figure, panels = grid(3, columns=3, height=2.6)
    for panel, name in zip(panels, ("cpc", "nrmse", "weight"), strict=True):
        lists = pair_lists(name, data, samples, "test")
        edges = np.histogram_bin_edges(np.concatenate(lists), BINS)
        for values, colour in zip(lists, (REAL, GENERATED, INK), strict=True):
            panel.stairs(np.histogram(values, edges)[0] / len(values), edges, color=colour, linewidth=1.6)
        panel.set(title=name, yticks=[])
    legend(figure, test_pairs=REAL, synthetic_pairs=GENERATED, mixed_pairs=INK)
    yield Plot("distributions", "Distances between pairs of days. The three curves should coincide.", figure)

    real, shown = data.days["test"], min(4, data.split["test"])
    figure, panels = grid(2 * shown, columns=shown, height=2.7)
    for index, (panel, day) in enumerate(zip(panels, [*some(real, shown), *some(samples, shown)], strict=True)):
        panel.imshow(np.log1p(day), cmap="magma", vmin=0, vmax=np.log1p(real.max()))
        panel.set(title=f"{'real' if index < shown else 'generated'}: {day.sum():,.0f} trips", xticks=[], yticks=[])
    yield Plot("matrices", "Days as matrices, origins down and destinations across, on a log scale.", figure, True)

    if data.spec.bounds:
        yield replace(_map(np.array(data.spec.bounds), real.mean(0), samples.mean(0)), shows_real_records=data.own)


def _map(bounds: NDArray, real: NDArray, fake: NDArray) -> Plot:
    centres, corners = (bounds[:, :2] + bounds[:, 2:]) / 2, bounds[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    between = ~np.eye(len(real), dtype=bool)
    figure, panels = grid(2, columns=2, height=5)
    for panel, title, flows, colour in zip(panels, ("real", "generated"), (real, fake), (REAL, GENERATED), strict=True):
        ends = np.column_stack(np.unravel_index(np.argsort(flows * between, None)[-FLOWS_DRAWN:], flows.shape))
        widths = 5 * (flows * between)[tuple(ends.T)] / max(real[between].max(), fake[between].max(), 1e-9)
        panel.add_collection(PolyCollection(list(corners), facecolors="#f2f4f6", edgecolors="#c3cad1", linewidths=0.5))
        panel.add_collection(LineCollection(list(centres[ends]), linewidths=widths, colors=colour, alpha=0.6))
        panel.autoscale_view()
        panel.set(title=title, aspect=1 / np.cos(np.radians(centres[:, 1].mean())))
        panel.set_axis_off()
    return Plot("flows", f"The mean day's {FLOWS_DRAWN} largest flows between tiles. Width shows trips.", figure)
