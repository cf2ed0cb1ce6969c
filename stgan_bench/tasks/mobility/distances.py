"""MoGAN's distances between two days. Each takes (a, n, n) and (b, n, n), and gives all (a, b) of them.

With `upper`, only the entries above the diagonal are needed, and the slow distances skip the others.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import xlogy

CUT_STARTS, CUT_ROUNDS = 200, 6


def jensen_shannon(p: NDArray, q: NDArray) -> NDArray:
    """The distance, in natural logarithms, between counts along the last axis."""
    p, q = (counts / counts.sum(-1, keepdims=True).clip(1e-300) for counts in (p, q))
    mean = (p + q) / 2
    return np.sqrt(((xlogy(p, p) + xlogy(q, q)) / 2 - xlogy(mean, mean)).sum(-1).clip(0))


def norms(a: NDArray, b: NDArray, p: int) -> NDArray:
    x, y = (torch.tensor(days, dtype=torch.float64).flatten(1) for days in (a, b))
    return torch.cdist(x, y, p).numpy()


def cpc(a: NDArray, b: NDArray, upper: bool = False) -> NDArray:
    """The common part of commuters, 2 Σ min(A, B) / (Σ A + Σ B)."""
    return 1 - norms(a, b, 1) / np.add.outer(a.sum((1, 2)), b.sum((1, 2))).clip(1)


def nrmse(a: NDArray, b: NDArray, upper: bool = False) -> NDArray:
    span = np.maximum.outer(a.max((1, 2)), b.max((1, 2))) - np.minimum.outer(a.min((1, 2)), b.min((1, 2)))
    return norms(a, b, 2) / a.shape[1] / np.where(span > 0, span, 1)


def cut(a: NDArray, b: NDArray, upper: bool = False) -> NDArray:
    """The largest |Σ (A − B)| over a set of rows and one of columns, over n²: a lower bound, found by
    choosing the best rows for the columns and the best columns for the rows in turn, from many starts."""
    tiles, others = a.shape[1], torch.tensor(b, dtype=torch.float32)
    starts = (torch.rand(CUT_STARTS, tiles, generator=torch.Generator().manual_seed(0)) < 0.5).float()
    found = torch.zeros(len(a), len(b))
    for index, day in enumerate(torch.tensor(a, dtype=torch.float32)):
        for first in range(index + 1 if upper else 0, len(b), 2):  # two pairs at a time stay in the cache
            gap = day - others[first : first + 2]
            gaps, columns = torch.cat([gap, -gap]), starts
            for _ in range(CUT_ROUNDS):
                sums = (columns @ gaps.mT).clamp_(0, 1) @ gaps  # the counts are whole, so this clamp is `> 0`
                columns = sums.clamp(0, 1)
            found[index, first : first + 2] = sums.relu_().sum(2).view(2, len(gap), -1).amax((0, 2))
    return found.numpy() / tiles**2


def weight(a: NDArray, b: NDArray, upper: bool = False) -> NDArray:
    """Jensen-Shannon between the histograms of the entries, on the edges 0, 1, ..., ⌈largest⌉ − 1.

    As published, the last bin is closed and anything above it is dropped. Only the bins in use are stored.
    """
    values = np.concatenate([a, b]).reshape(len(a) + len(b), -1).astype(np.float64)
    last_edges = np.ceil(values.max(1)) - 1
    bins = np.union1d(np.floor(values), np.r_[last_edges, last_edges - 1])
    place = np.searchsorted(bins, np.floor(values))
    counts = np.stack([np.bincount(row, minlength=len(bins)) for row in place])
    on_edge = np.stack(
        [np.bincount(row[x % 1 == 0], minlength=len(bins)) for row, x in zip(place, values, strict=True)]
    )
    below, ends = counts.cumsum(1) - counts, np.searchsorted(bins, last_edges)

    found = np.zeros((len(a), len(b)))
    for index in range(len(a)):
        others = np.arange(index + 1 if upper else 0, len(b))
        end, used = np.maximum(ends[index], ends[len(a) + others]), np.flatnonzero(counts[index])
        histograms = []
        for day in (np.full_like(others, index), len(a) + others):
            # The bins in which the first day has nothing add up to one, which changes no distance.
            inner = counts[day[:, None], used] * (used < end[:, None] - 1)
            rest = below[day, end - 1] - inner.sum(1)
            histograms.append(np.column_stack([inner, rest, counts[day, end - 1] + on_edge[day, end]]))
        found[index, others] = jensen_shannon(*histograms)
    return found
