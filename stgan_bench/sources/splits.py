"""The ways to split. Each gives every item a role: 0 trains, 1 validates and 2 tests."""

import numpy as np
from numpy.typing import NDArray

# Of every ten, seven train, one validates and two test. Spreading them out lets every split see every part of a trend.
CYCLE = np.array([0, 0, 2, 0, 0, 1, 0, 2, 0, 0])


def by_time(count: int, tenths: tuple[int, ...] = (7, 8)) -> NDArray:
    """Items in time order, cut at these tenths."""
    return np.searchsorted([count * part // 10 for part in tenths], np.arange(count), side="right")


def by_stretch(count: int, length: int, shift: int = 0, cycle: NDArray = CYCLE) -> NDArray:
    """Items in time order, in stretches that take turns. `shift` counts half stretches."""
    return cycle[(np.arange(count) + shift * length // 2) // length % len(cycle)]


def by_id(*strata: NDArray, shift: int = 0) -> NDArray:
    """Ids dealt out whole. They are sorted by the strata, the last one first, so that each split gets its share of
    each."""
    return CYCLE[(np.argsort(np.lexsort(strata)) + shift) % len(CYCLE)]
