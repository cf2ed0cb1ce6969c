"""A feature's distribution, told without giving away any one record of a user's data.

A record is an id where there are ids, and otherwise a row. Each number in an outline is either a value that five
records share, or a mean over five records or more, and no two such means have a value in common but in the smallest
data.
"""

import numpy as np
from numpy.typing import NDArray

RECORDS, LEVELS, GROUPS = 5, 1000, 500
SPIKE = 3  # a value so many ranges beyond the others would make up nearly all of a mean


def common(values: NDArray, records: NDArray) -> NDArray:
    """The distinct values that enough records share."""
    order = np.lexsort([records, values])
    new = np.r_[True, (np.diff(values[order]) != 0) | (np.diff(records[order]) != 0)]
    distinct, holders = np.unique(values[order][new], return_counts=True)
    return distinct[holders >= RECORDS]


def outline(values: NDArray, records: NDArray) -> NDArray | None:
    """The values at evenly spaced quantiles, from the lower bound to the upper. None if too few records have any."""
    if not len(values):
        return None
    atoms = common(values, records)
    rare = ~np.isin(values, atoms)
    shares = np.unique(values[~rare], return_counts=True)[1]
    order = np.flatnonzero(rare)[np.argsort(values[rare], kind="stable")]
    means, sizes = _groups(values[order], records[order])
    if not len(means) + len(atoms):
        return None
    heights, masses, is_atom = (
        np.r_[atoms, means],
        np.r_[shares, sizes],
        np.arange(len(atoms) + len(means)) < len(atoms),
    )
    order = np.argsort(heights, kind="stable")
    heights, masses, is_atom = heights[order], masses[order], is_atom[order]
    # An atom spans its share of the levels, and a group's mean stands in the middle of its share.
    middle, half = np.cumsum(masses) - masses / 2, masses / 2 * is_atom
    levels = np.column_stack([middle - half, middle + half]).ravel() / masses.sum()
    levels[:2] = 0, levels[1] * is_atom[0]
    levels[-2:] = (levels[-2] if is_atom[-1] else 1), 1
    return np.interp(np.linspace(0, 1, LEVELS), levels, heights.repeat(2))


def _groups(values: NDArray, records: NDArray) -> tuple[list[float], list[float]]:
    """Sorted values in runs of enough records: each run's mean over its records, and its size.

    The two outer runs are as short as they can be, and average each record's extreme.
    """
    count, lowest, highest = len(values), _reach(records, 1), _reach(records[::-1], 1)
    if lowest is None or highest is None:
        return [], []
    inner = sorted([values[lowest - 1], values[count - highest]])
    values = (
        values.clip(inner[0] - SPIKE * np.ptp(inner), inner[1] + SPIKE * np.ptp(inner))
        if count >= 4 * RECORDS
        else values
    )
    ends = [
        part[np.unique(owners, return_index=True)[1]].mean()
        for part, owners in ((values[:lowest], records[:lowest]), (values[::-1][:highest], records[::-1][:highest]))
    ]
    means, sizes, start, end = [], [], lowest, count - highest
    while size := _reach(records[start : max(end, start)], count // GROUPS):
        owner = np.unique(records[start : start + size], return_inverse=True)[1]
        means.append(np.mean(np.bincount(owner, values[start : start + size]) / np.bincount(owner)))
        sizes.append(size)
        start += size
    outer = (count - sum(sizes)) / (lowest + highest)  # they share what is left over, or what they both hold
    return [ends[0], *means, ends[1]], [outer * lowest, *sizes, outer * highest]


def _reach(records: NDArray, least: int) -> int | None:
    """The length of the shortest beginning that has enough records, and at least so many values."""
    span = max(least, RECORDS)
    while len(firsts := np.unique(records[:span], return_index=True)[1]) < RECORDS:
        if span >= len(records):
            return None
        span *= 2
    return min(max(int(np.sort(firsts)[RECORDS - 1]) + 1, least), len(records))
