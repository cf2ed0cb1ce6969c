"""Forecasts against the truth, as maps and as curves."""

from collections.abc import Iterator

import numpy as np
from matplotlib.dates import ConciseDateFormatter
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, REAL, grid, legend
from stgan_bench.tasks.demand.data import GridData
from stgan_bench.tasks.demand.metrics import INTERVAL

DAYS_DRAWN = 5


def plots(data: GridData, samples: NDArray) -> Iterator[Plot]:
    truth, draws = data.truth("test")[:, 0, 0], samples[:, :, 0, 0]
    times, mean = data.spec.times(data.slots[data.targets["test"]]), draws.mean(0)

    by_total = np.argsort(truth.sum((1, 2)))
    figure, panels = grid(6, columns=3, height=3)
    for row, slot in zip((panels[:3], panels[3:]), by_total[[-1, len(by_total) // 2]], strict=True):
        top = max(truth[slot].max(), 1)
        maps = {
            f"truth, {times[slot]}": truth[slot],
            "forecast": mean[slot],
            "forecast − truth": mean[slot] - truth[slot],
        }
        for panel, (title, values) in zip(row, maps.items(), strict=True):
            colours, span = ("RdBu_r", (-top / 2, top / 2)) if panel is row[-1] else ("viridis", (0, top))
            figure.colorbar(panel.imshow(values, colours, clim=span, origin="lower"), shrink=0.85)
            panel.set(title=title, xticks=[], yticks=[])
    yield Plot("maps", "The first channel one step ahead, in the busiest test slot and in a typical one.", figure, True)

    by_volume, shown = np.argsort(truth.sum(0), None)[::-1], slice(DAYS_DRAWN * data.spec.per_day)
    figure, panels = grid(3, columns=1, height=2)
    figure.set_figwidth(11)
    for panel, cell in zip(panels, by_volume[[0, len(by_volume) // 10, len(by_volume) // 3]], strict=True):
        row, column = np.unravel_index(cell, truth.shape[1:])
        low, high = np.quantile(draws[:, shown, row, column], INTERVAL, 0)
        panel.fill_between(times[shown], low, high, color=GENERATED, alpha=0.25, linewidth=0)
        panel.plot(times[shown], truth[shown, row, column], color=REAL)
        panel.plot(times[shown], mean[shown, row, column], color=GENERATED)
        panel.xaxis.set_major_formatter(ConciseDateFormatter(panel.xaxis.get_major_locator()))
        panel.set(title=f"row {row}, column {column}", ylabel="trips")
    legend(figure, truth=REAL, forecast=GENERATED)
    yield Plot("curves", "Three cells over the first test days. The band spans the 10% to 90% quantiles.", figure, True)
