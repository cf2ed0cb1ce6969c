"""Forecasts against the truth, as maps and as curves."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter, DateFormatter, DayLocator
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot
from stgan_bench.figures import GENERATED, REAL, grid, legend
from stgan_bench.tasks.demand.data import GridData
from stgan_bench.tasks.demand.metrics import INTERVAL, crps

DAYS_DRAWN = 5


def plots(data: GridData, samples: NDArray) -> Iterator[Plot]:
    truth, mean = data.truth("test")[:, 0, 0], samples[:, :, 0, 0].mean(0)
    times, by_total = data.spec.times(data.slots[data.targets["test"]]), np.argsort(truth.sum((1, 2)))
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
            figure.colorbar(panel.imshow(values, colours, clim=span, origin="lower"), shrink=0.85, label=_unit(data))
            panel.set(title=title, xlabel="column", ylabel="row")
            panel.locator_params(integer=True)
    yield Plot("maps", "The first channel one step ahead, in the busiest test slot and in a typical one.", figure, True)

    by_volume = np.argsort(truth.sum(0), None)[::-1]
    figure, panels = grid(3, columns=1, height=2, width=10)
    for panel, cell in zip(panels, by_volume[[0, len(by_volume) // 10, len(by_volume) // 3]], strict=True):
        _curves(panel, data, samples, cell, DAYS_DRAWN)
        panel.set_title(_cells(data)[cell])
    legend(figure, truth=REAL.line, forecast=GENERATED.line)
    yield Plot("curves", "Three cells over the first test days. The band spans the 10% to 90% quantiles.", figure, True)


def breakdowns(data: GridData, samples: NDArray) -> Iterator[Breakdown]:
    truth, steps = data.truth("test"), range(1, data.spec.horizon + 1)
    by_cell = samples.reshape(*samples.shape[:4], -1), truth.reshape(*truth.shape[:3], -1)
    by_step = np.moveaxis(samples, 2, -1), np.moveaxis(truth, 1, -1)
    ahead = [f"{step * data.spec.minutes} min ahead" for step in steps]
    for by, names, (draws, true) in (("place", _cells(data), by_cell), ("horizon", ahead, by_step)):
        errors = (draws.mean(0) - true).reshape(-1, len(names))
        scores = {
            "crps": np.array([crps(draws[..., part], true[..., part]) for part in range(len(names))]),
            "rmse": np.sqrt(np.square(errors).mean(0)),
            "mae": np.abs(errors).mean(0),
        }
        yield Breakdown(by, names, scores, {"mean trips": true.reshape(-1, len(names)).mean(0)})


def glance(panel: Axes, data: GridData, samples: NDArray | None) -> None:
    """The busiest cell."""
    _curves(panel, data, samples, data.truth("test")[:, 0, 0].sum(0).argmax(), days=2)
    panel.xaxis.set_major_locator(DayLocator())
    panel.xaxis.set_major_formatter(DateFormatter("%d %b"))


def _unit(data: GridData) -> str:
    return f"trips in {data.spec.minutes} min"


def _cells(data: GridData) -> list[str]:
    return [f"row {row}, column {column}" for row, column in np.ndindex(data.spec.shape[1:])]


def _curves(panel: Axes, data: GridData, samples: NDArray | None, cell: np.intp, days: int) -> None:
    row, column = np.unravel_index(cell, data.spec.shape[1:])
    targets = data.targets["test"][: days * data.spec.per_day]
    span = np.arange(targets[0], targets[-1] + 1)
    times = data.spec.times(data.slots[span])
    panel.plot(times, np.where(data.covered[span], data.frames[span, 0, row, column], np.nan), **REAL.line)
    if samples is not None:
        draws = np.full((len(samples), len(span)), np.nan)  # a slot with no forecast stays a gap
        draws[:, targets - targets[0]] = samples[:, : len(targets), 0, 0, row, column]
        panel.fill_between(times, *np.quantile(draws, INTERVAL, 0), color=GENERATED.colour, alpha=0.25, linewidth=0)
        panel.plot(times, draws.mean(0), **GENERATED.line)
    panel.xaxis.set_major_formatter(ConciseDateFormatter(panel.xaxis.get_major_locator()))
    panel.set_ylabel(_unit(data))
