"""Graded distances to held-out windows. They still order models when a classifier separates them all."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores, Split
from stgan_bench.tasks.series.data import SeriesData, SeriesTrial

LAGS = 4
LIMITS = {"validation": 2048, "test": None}  # windows; validation runs often, and has to be cheap


def wasserstein(a: NDArray, b: NDArray) -> NDArray:
    """W₁ between the rows of two sorted arrays, (D, n) and (D, m): the area between their quantile curves."""
    n, m = a.shape[1], b.shape[1]
    edges = np.sort(np.r_[np.arange(n) * m, np.arange(1, m + 1) * n])  # levels, in units of 1 / nm
    in_a, in_b, widths = np.minimum(edges[:-1] // m, n - 1), np.minimum(edges[:-1] // n, m - 1), np.diff(edges)
    return np.array([np.abs(x[in_a] - y[in_b]) @ (widths / (n * m)) for x, y in zip(a, b, strict=True)])


def lagged_correlations(x: NDArray, lags: int) -> NDArray:
    """(lags, D, D): feature i at step t against feature j at step t + lag. Constant features give 0."""
    by_step = np.ascontiguousarray((x - x.mean((0, 1), dtype=np.float64).astype(x.dtype)).swapaxes(0, 1))
    deviation = np.sqrt(np.square(by_step).mean((0, 1)))
    by_step /= np.where(deviation > 1e-6, deviation, np.inf)
    steps, _, features = by_step.shape
    pairs = [(by_step[: steps - lag], by_step[lag:]) for lag in range(min(lags, steps))]
    flat = [(now.reshape(-1, features), later.reshape(-1, features)) for now, later in pairs]
    return np.stack([now.T @ later / len(now) for now, later in flat])


@dataclass
class Summary:
    """All that the distances need of a set of standardised windows."""

    values: NDArray  # (D, n), sorted
    increments: NDArray
    amplitudes: NDArray  # (frequencies, D)
    correlations: NDArray

    @classmethod
    def of(cls, x: NDArray) -> Summary:
        steps = np.diff(x, axis=1)
        values, increments = (np.sort(part.reshape(-1, x.shape[2]).T.copy()) for part in (x, steps))
        amplitudes = np.abs(np.fft.rfft(x, axis=1)[:, 1:]).mean(0)
        correlations = np.concatenate([lagged_correlations(x, LAGS), lagged_correlations(steps, LAGS)])
        return cls(values, increments, amplitudes, correlations)

    def gaps(self, other: Summary, train: Summary) -> dict[str, float]:
        """Each feature counts alike, whatever its units or its speed."""
        step_size = np.abs(train.increments).mean(1)
        floor = 1e-3 * train.amplitudes.mean(0) + 1e-6
        increments = wasserstein(self.increments, other.increments) / np.where(step_size > 0, step_size, 1)
        return {
            "value_distance": wasserstein(self.values, other.values).mean(),
            "increment_distance": increments.mean(),
            "spectrum_distance": np.abs(np.log((self.amplitudes + floor) / (other.amplitudes + floor))).mean(),
            "correlation_distance": np.sqrt(np.square(self.correlations - other.correlations).mean()),
        }


@lru_cache(maxsize=1)
def _reference(data: SeriesData, split: Split) -> tuple[Summary, Summary, dict[str, float]]:
    train, held_out = (Summary.of(data.standardised(data.windows(name, LIMITS[split]))) for name in ("train", split))
    return train, held_out, train.gaps(held_out, train)


def distances(trial: SeriesTrial) -> Scores:
    data = trial.data.for_scoring(trial.split)
    train, held_out, real = _reference(data, trial.split)
    gaps = Summary.of(data.standardised(trial.samples)).gaps(held_out, train)
    ratios = [(gaps[name] + 1e-4) / (real[name] + 1e-4) for name in gaps]  # exactly periodic data has no gap
    return gaps | {"distance": float(np.mean(ratios))}


def lost_columns(trial: SeriesTrial) -> Scores:
    """Values beyond the range have been clipped to its ends."""
    real, (low, high) = trial.data.windows("train", LIMITS["validation"]), trial.data.spec.bounds

    def is_lost(x: NDArray) -> NDArray:
        return np.stack([np.ptp(x, (0, 1)) == 0, ((x <= low) | (x >= high)).all((0, 1))])

    return {"lost_columns": int((is_lost(trial.samples) & ~is_lost(trial.data.spec.conform(real))).any(0).sum())}
