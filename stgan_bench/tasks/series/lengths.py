"""Short sequences of uneven length, each as one window."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stgan_bench.sources.splits import CYCLE
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.outline import RECORDS

LONGEST, NEARLY_ALL, MOST = 256, 0.98, 0.9
FEWEST = 4 * len(CYCLE)  # sequences: fewer could not be held out


def window_for(source: Timeline, asked: int | None) -> int | None:
    """One that holds nearly every sequence whole. None where they are long or few, and are cut into windows."""
    if source.owners is None or len(source.lengths) < FEWEST:
        return None
    window = asked or int(np.quantile(source.lengths, NEARLY_ALL, method="higher"))
    if not asked and (source.lengths == window).sum() < RECORDS:  # or it would tell one id's length
        window = -(-window // 8) * 8
    return window if 2 <= window <= (asked or LONGEST) and (source.lengths <= window).mean() >= MOST else None


def padded(source: Timeline, window: int) -> Timeline:
    """Every piece cut, or extended by a gap, to one window."""
    steps = np.arange(window)
    rows = np.where(steps < source.lengths[:, None], (np.cumsum(source.lengths) - source.lengths)[:, None] + steps, -1)

    def taken(values: NDArray) -> NDArray:
        return np.concatenate([values, np.full_like(values[:1], np.nan)])[rows.ravel()]

    calendar = source.calendar
    return replace(
        source,
        rows=taken(source.rows),
        lengths=np.full(len(rows), window),
        texts={name: cells.take(rows.ravel(), allow_fill=True) for name, cells in source.texts.items()},
        calendar=calendar and replace(calendar, times=taken(calendar.times), local=taken(calendar.local)),
    )


def mirrored(lengths: NDArray, window: int) -> NDArray:
    """For each step of each window, a row of the unpadded sequences: past its end, a sequence runs back and forth.

    A model then sees steps of the usual size there, where a constant would teach it to stand still.
    """
    period = np.maximum(2 * lengths - 2, 1)[:, None]
    steps = np.arange(window) % period
    return ((np.cumsum(lengths) - lengths)[:, None] + np.minimum(steps, period - steps)).ravel()
