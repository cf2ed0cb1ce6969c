"""The published three-way comparison, matrices, and flows on the map."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import PowerNorm
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot
from stgan_bench.figures import GENERATED, OTHER, REAL, grid, legend
from stgan_bench.figures.labels import name_ticks
from stgan_bench.io.text import number
from stgan_bench.nn.subset import some
from stgan_bench.tasks.mobility.data import CityData
from stgan_bench.tasks.mobility.metrics import BINS, PAIRWISE, energy, pair_lists

FLOWS_DRAWN, WIDEST = 200, 5


def plots(data: CityData, samples: NDArray) -> Iterator[Plot]:
    figure, panels = grid(3, columns=3, height=2.6)
    for panel, name in zip(panels, ("cpc", "nrmse", "weight"), strict=True):
        lists = pair_lists(name, data, samples, "test")
        edges = np.histogram_bin_edges(np.concatenate(lists), BINS)
        for values, look in zip(lists, (REAL, GENERATED, OTHER), strict=True):
            panel.stairs(100 * np.histogram(values, edges)[0] / len(values), edges, linewidth=1.6, **look.line)
        panel.set(xlabel=PAIRWISE[name].removeprefix("the "), ylabel="share of pairs (%)")
    legend(figure, real_pairs=REAL.line, generated_pairs=GENERATED.line, mixed_pairs=OTHER.line)
    yield Plot("distributions", "Distances between pairs of days. The three curves should coincide.", figure)

    real, shown = data.days["test"], min(4, data.split["test"])
    figure, panels = grid(2 * shown, columns=shown, height=2.5)
    for index, (panel, day) in enumerate(zip(panels, [*some(real, shown), *some(samples, shown)], strict=True)):
        image = _day(panel, data, day)
        panel.set_title(f"{'real' if index < shown else 'generated'}: {day.sum():,.0f} trips")
        name_ticks(panel, list(map(str, data.spec.places)))
    figure.colorbar(image, ax=panels, shrink=0.7, label=image.get_label())
    yield Plot("matrices", "Days as matrices of trips, on a square-root scale.", figure, True)

    if data.spec.bounds:
        yield replace(_map(np.array(data.spec.bounds), real.mean(0), samples.mean(0)), shows_real_records=data.own)


def breakdowns(data: CityData, samples: NDArray) -> Iterator[Breakdown]:
    """The energy distance of the trips that leave each place."""
    real, names = data.days["test"], data.spec.names or [f"tile {tile}" for tile in range(data.spec.tiles)]
    distance = [energy(samples[:, [origin]], real[:, [origin]]) for origin in range(len(names))]
    trips = {"real trips a day": real.sum(2).mean(0), "generated trips a day": samples.sum(2).mean(0)}
    yield Breakdown("origin", names, {"distance": np.array(distance)}, trips, data.own and bool(data.spec.names))


def glance(panel: Axes, data: CityData, samples: NDArray | None) -> AxesImage:
    return _day(panel, data, (data.days["test"] if samples is None else samples)[0])


def _day(panel: Axes, data: CityData, trips: NDArray) -> AxesImage:
    panel.set(xlabel="destination", ylabel="origin")
    return panel.imshow(
        trips, cmap="magma", norm=PowerNorm(0.5, 0, int(data.days["test"].max())), label="trips in a day"
    )


def _map(bounds: NDArray, real: NDArray, fake: NDArray) -> Plot:
    centres, corners = (bounds[:, :2] + bounds[:, 2:]) / 2, bounds[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    between = ~np.eye(len(real), dtype=bool)
    largest = max(real[between].max(), fake[between].max(), 1e-9)
    figure, panels = grid(2, columns=2, height=5)
    for panel, title, flows, look in zip(panels, ("real", "generated"), (real, fake), (REAL, GENERATED), strict=True):
        ends = np.column_stack(np.unravel_index(np.argsort(flows * between, None)[-FLOWS_DRAWN:], flows.shape))
        widths = WIDEST * (flows * between)[tuple(ends.T)] / largest
        panel.add_collection(PolyCollection(list(corners), facecolors="#f2f4f6", edgecolors="#c3cad1", linewidths=0.5))
        panel.add_collection(LineCollection(list(centres[ends]), linewidths=widths, colors=look.colour, alpha=0.6))
        panel.autoscale_view()
        panel.set(title=title, xlabel="longitude (°)", ylabel="latitude (°)")
        panel.set_aspect(1 / np.cos(np.radians(centres[:, 1].mean())))
        panel.locator_params(nbins=4)
        panel.ticklabel_format(useOffset=False)
    key = {f"{number(share * largest)} trips a day": share * WIDEST for share in (1, 0.25)}
    legend(figure, **{label: {"color": OTHER.colour, "linewidth": width} for label, width in key.items()})
    return Plot("flows", f"The mean day's {FLOWS_DRAWN} largest flows between places.", figure)
