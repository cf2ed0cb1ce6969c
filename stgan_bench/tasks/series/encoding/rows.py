"""A table's rows on their way to a model, and how discrete values among them become continuous ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench.sources.timelines import Timeline

type Channels = dict[str, NDArray]  # by name, each with time as its last axis
REACH = 24  # steps: how far a change of category is taken to be, where there is none
SIGHTS, TRIED_ROWS = (np.inf, *2 ** np.arange(7, -0.1, -0.5)), 50_000


@dataclass
class Rows:
    numbers: dict[str, NDArray]
    texts: dict[str, Any]  # Categoricals, the label among them
    times: NDArray | None
    present: NDArray  # False at a step for which the file has no row
    first: NDArray  # of an unbroken run of rows
    owner: NDArray

    @classmethod
    def of(cls, source: Timeline, values: NDArray, chosen: NDArray) -> Rows:
        piece = np.repeat(np.arange(len(source.lengths)), source.lengths)[chosen]
        owner = np.zeros_like(piece) if source.owners is None else source.owners[piece]
        texts = {name: cells[chosen] for name, cells in source.texts.items()}
        if source.labels is not None:
            import pandas as pd

            texts[source.layout.label] = pd.Categorical(source.labels)[owner]
        times = source.calendar.local[chosen] if source.calendar else None
        first = (np.diff(piece, prepend=-1) != 0) | (np.diff(np.flatnonzero(chosen), prepend=-2) != 1)
        present = np.ones(len(piece), bool) if times is None else ~np.isnan(times)
        return cls(dict(zip(source.names, values[chosen].T.copy(), strict=True)), texts, times, present, first, owner)

    @cached_property
    def run(self) -> NDArray:
        return np.cumsum(self.first) - 1

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def is_static(self, values: NDArray) -> bool:
        """Whether it varies between ids, and within none."""
        values, owner = values[~np.isnan(values)], self.owner[~np.isnan(values)]
        changes, same_id = np.diff(values) != 0, np.diff(owner) == 0
        return bool(changes.any() and same_id.any() and not (changes & same_id).any())

    def throughout(self, values: NDArray) -> NDArray:
        """A static value at every row of its id, also at those that lack it."""
        of_id = np.full(self.owner.max() + 1, np.nan)
        np.fmax.at(of_id, self.owner, values)
        return of_id[self.owner]

    def changes(self, values: NDArray) -> NDArray:
        """Since the row before, spread evenly over a gap. The first of a run borrows that of the next row."""
        given = np.flatnonzero(~np.isnan(values))
        slopes = np.where(np.diff(self.run[given]) == 0, np.diff(values[given]) / np.diff(given), np.nan)
        steps = np.r_[np.nan, slopes, np.nan][np.searchsorted(given, np.arange(len(values)))]
        return np.where(self.first, np.roll(steps, -1), steps)

    def spread(self, codes: NDArray, static: bool) -> NDArray:
        """Code k becomes a number between k and k + 1, so that rounding down undoes it.

        Along time it drifts towards the side of the nearest other code, once that is near enough. It looks so far ahead
        that a Gaussian model of the channel would change codes as often as the data does.
        """
        if static:
            return self.throughout(codes) + self.random.random(self.owner.max() + 1)[self.owner]
        distances, jitter = np.full((2, len(codes)), np.nan), self.random.random((2, len(codes)))
        for code in np.unique(codes[~np.isnan(codes)]):
            here = np.flatnonzero(codes == code)
            distances[:, here] = self._distances(here, codes < code), self._distances(here, codes > code)

        def within(sight: float, part: slice = slice(None)) -> NDArray:
            lower, higher = np.nan_to_num(distances[:, part].clip(max=sight) - jitter[:, part], nan=REACH)
            return codes[part] + lower / (lower + higher)

        tried = slice(TRIED_ROWS)
        return within(min(SIGHTS, key=lambda sight: _misfit(within(sight, tried), self.first[tried])))

    def _distances(self, rows: NDArray, marked: NDArray) -> NDArray:
        """To the nearest marked row of the same run; far, if that has none; NaN, if no run has."""
        if not len(others := np.flatnonzero(marked)):
            return np.full(len(rows), np.nan)
        nearest = others[(np.searchsorted(others, rows) - np.array([[1], [0]])).clip(0, len(others) - 1)]
        distances = np.where(self.run[nearest] == self.run[rows], np.abs(nearest - rows), np.inf).min(0)
        return np.where(
            np.isinf(distances), REACH * (2 + self.random.random(self.run[-1] + 1))[self.run[rows]], distances
        )


def _misfit(spread: NDArray, first: NDArray) -> float:
    """Between the rate at which its codes change, and that of a Gaussian AR(1) series with its normal scores."""
    from scipy import special, stats

    pairs = np.flatnonzero(~first[1:] & ~np.isnan(np.diff(spread)))
    if not (changes := (np.diff(np.floor(spread))[pairs] != 0).sum()):
        return 0.0
    scores = special.ndtri((stats.rankdata(spread, nan_policy="omit") - 0.5) / (~np.isnan(spread)).sum())
    rho = 1 - np.square(np.diff(scores)[pairs]).mean() / 2
    now, noise = np.random.default_rng(0).normal(size=(2, TRIED_ROWS))
    edges = special.ndtri(np.cumsum(np.bincount(spread[pairs].astype(int)))[:-1] / len(pairs))
    codes = np.searchsorted(edges, [now, rho * now + np.sqrt(max(1 - rho**2, 0)) * noise])
    return abs(np.log(((codes[0] != codes[1]).mean() + 1e-6) / (changes / len(pairs))))
