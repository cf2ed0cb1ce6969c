"""Scores of the calendar and of long series. They face the whole real series, of which the held-out stretches are too
short for a week."""

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.nn.stationary import variogram
from stgan_bench.tasks.series.data import SeriesData, SeriesTrial
from stgan_bench.tasks.series.dates import DAY, WEEK
from stgan_bench.tasks.series.encoding import Sequences, within
from stgan_bench.tasks.series.models.any_length import block_of

MAX_STEPS, MAX_VALUES, MAX_SLOTS = 60_000, 2_000_000, 48


def extent(data: SeriesData) -> tuple[int, int, float | None]:
    """How many long series are scored, their length, and the date on which they start: those of the longest pieces."""
    sizes = data.source.lengths
    steps = int(min(np.median(sizes[data.piece]), MAX_STEPS, max(MAX_VALUES // len(data.names), 2 * data.window)))
    count = int(np.clip(min(MAX_STEPS, MAX_VALUES // len(data.names)) // steps, 1, (sizes >= steps).sum()))
    return count, steps, float(data.training.times[_firsts(data, steps)[0]]) if data.spec.dates else None


def _firsts(data: SeriesData, steps: int) -> NDArray:
    return (np.cumsum(data.source.lengths) - data.source.lengths)[data.source.lengths >= steps]


def real(data: SeriesData) -> NDArray:
    count, steps, _ = extent(data)
    return data.rows[_firsts(data, steps)[:count, None] + np.arange(steps)].clip(*data.spec.bounds)


def steady(data: SeriesData) -> NDArray:
    """The columns that vary along time, without a trend. The others have no profile and no autocorrelation."""
    assert data.spec.encoding
    moving = {
        n.name for n in data.spec.encoding.numbers if not (n.trend or n.column.static or n.column.low == n.column.high)
    }
    return np.array([name in moving for name in data.names])


def means_by(slots: NDArray, values: NDArray, size: int) -> NDArray:
    """(size, D), with NaN for an empty slot."""
    given = ~np.isnan(values)
    sums, counts = (
        np.array([np.bincount(slots, x, size) for x in part.T]).T for part in (np.nan_to_num(values), given)
    )
    return sums / np.where(counts > 0, counts, np.nan)


def _worst(gaps: NDArray) -> float:
    """The largest root mean square of a column, over the rows that have a value."""
    return float(np.sqrt((np.nan_to_num(gaps) ** 2).sum(0) / (~np.isnan(gaps)).sum(0).clip(min=1)).max())


def profile(data: SeriesData, samples: Sequences, period: float) -> list[NDArray]:
    """The steady columns' means in each slot of a day or a week: the samples', and the data's. Empty without dates."""
    dates, columns = data.spec.dates, samples.keys() & {"long", "times"}
    if not (dates and columns and (dates.daily if period == DAY else dates.weekly) and steady(data).any()):
        return []
    if "long" in samples:
        values = samples["long"].reshape(-1, len(data.names))
        times = np.resize((extent(data)[2] or 0) + dates.step * np.arange(samples["long"].shape[1]), len(values))
    else:
        values, times = (samples[key][within(samples)] for key in ("samples", "times"))
    size = min(round(DAY / dates.step), MAX_SLOTS) if period == DAY else 7
    sets = (times, values), (data.training.times, data.rows.clip(*data.spec.bounds))
    return [means_by((when % period * size // period).astype(int), x[:, steady(data)], size) for when, x in sets]


def profiles(trial: SeriesTrial) -> Scores:
    data, scores = trial.data, {}
    for name, period in (("daily_profile", DAY), ("weekly_profile", WEEK)):
        if means := profile(data, dict(trial.beside), period):
            scores[name] = _worst((means[0] - means[1]) / np.nanstd(data.rows.clip(*data.spec.bounds), 0)[steady(data)])
    return scores


def autocorrelation(series: NDArray, lags: int) -> NDArray:
    """(n, steps, D) to (lags + 1, D), from the differences, which gaps do not bias."""
    line = np.pad(series, ((0, 0), (0, lags), (0, 0)), constant_values=np.nan).reshape(-1, series.shape[2])
    halves = np.array([variogram(torch.as_tensor(column), lags + 1).numpy() for column in line.T]).T
    return 1 - halves / np.nanvar(line, 0).clip(min=1e-12)


def week_of(data: SeriesData) -> int:
    """In steps; without a calendar, seven windows."""
    steps = WEEK / data.spec.dates.step if data.spec.dates else 7 * data.window
    return int(max(min(max(steps, 7), extent(data)[1] // 2), 1))


def long_series(trial: SeriesTrial) -> Scores:
    data = trial.data
    if "long" not in trial.beside or not (shown := steady(data) & ~np.isnan(real(data)).all((0, 1))).any():
        return {}
    ours, theirs = (x[..., shown] for x in (trial.beside["long"], real(data)))
    ours, theirs = ((x - np.nanmean(theirs, (0, 1))) / (np.nanstd(theirs, (0, 1)) + 1e-300) for x in (ours, theirs))
    week, steps = week_of(data), ours.shape[1]
    days = np.arange(ours.shape[0] * steps) // max(week // 7, 1)
    spreads = [np.nanstd(means_by(days, x.reshape(len(days), -1), days[-1] + 1), 0) + 1e-3 for x in (ours, theirs)]
    jumps = np.nan_to_num(np.abs(np.diff(ours, axis=1))).mean(0)
    at_seam = np.arange(1, steps) % block_of(data.window) == 0
    return {
        "long_autocorrelation": _worst(autocorrelation(ours, week) - autocorrelation(theirs, week)),
        "daily_spread": np.abs(np.log(spreads[0] / spreads[1])).mean(),
        "seam_jump": ((jumps[at_seam].mean(0) + 1e-9) / (jumps[~at_seam].mean(0) + 1e-9)).mean(),
    }
