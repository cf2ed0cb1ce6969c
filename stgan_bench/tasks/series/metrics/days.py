"""Scores for windows that are whole days: a meter's peaks and totals, a room's comings and goings, and the calendar."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.dates import YEAR, weekdays
from stgan_bench.tasks.series.metrics.distances import wasserstein
from stgan_bench.tasks.series.metrics.table import total_variation

HOURS = 24


def peaks_and_totals(trial: SeriesTrial) -> Scores:
    data = trial.data
    if not data.spec.whole_days:
        return {}
    days, scores = (trial.samples, data.windows(trial.split)), {}
    for name, of_day in (("daily_peak", np.max), ("daily_total", np.sum)):
        unit = of_day(data.windows("train"), 1).std(0)
        scores[name] = np.mean(wasserstein(*(np.sort(of_day(x, 1).T) for x in days)) / np.where(unit > 0, unit, 1))
    return scores


def stays(counts: NDArray) -> dict[str, NDArray]:
    """From (N, T) head counts, whole hours and changes for each day. An empty day has the hour 24."""
    occupied, steps = counts > 0, counts.shape[1]
    first, last, empty = occupied.argmax(1), steps - 1 - occupied[:, ::-1].argmax(1), ~occupied.any(1)
    return {
        "first_arrival": np.where(empty, HOURS, first * HOURS // steps),
        "last_departure": np.where(empty, HOURS, last * HOURS // steps),
        "occupied_duration": occupied.sum(1) * HOURS // steps,
        "transitions": np.diff(occupied).sum(1),
    }


def occupancy(trial: SeriesTrial) -> Scores:
    """The mean over the columns that count people: whole numbers that fall to 0."""
    data, scores = trial.data, []
    counted = [place for place, c in enumerate(data.spec.columns) if c.decimals == 0 == c.low < c.high]
    if not (data.spec.whole_days and counted):
        return {}
    for place in counted:
        fake, real = trial.samples[..., place], data.windows(trial.split)[..., place]
        ours, theirs = stays(fake), stays(real)
        gaps = {name: total_variation([ours[name], theirs[name]], HOURS + data.window) for name in ours}
        error = np.sqrt(np.square(fake.mean(0) - real.mean(0)).mean())
        scores.append(gaps | {"mean_profile": error / (np.ptp(real.mean(0)) or 1)})
    return {name: np.mean([each[name] for each in scores]) for name in scores[0]}


def by_calendar(trial: SeriesTrial) -> Scores:
    """Least squares predict a day from its season and from whether it is a weekend.

    A sample with no date of its own has that of the training day in its place, and so tells nothing of it.
    """
    data = trial.data
    if not (data.spec.whole_days and (dates := data.spec.dates)):
        return {}

    def examples(days: NDArray, times: NDArray) -> tuple[NDArray, NDArray]:
        season = np.exp(2j * np.pi * times / YEAR) * bool(dates.yearly)
        known = np.column_stack([np.ones(len(times)), season.real, season.imag, weekdays(times) >= 5])
        return known, data.standardised(days).reshape(len(days), -1)

    def error(taught: tuple[NDArray, NDArray], tested: tuple[NDArray, NDArray]) -> float:
        return np.sqrt(np.square(tested[0] @ np.linalg.lstsq(*taught)[0] - tested[1]).mean()) + 1e-6

    train, held_out = (data.scored_starts(split) for split in ("train", trial.split))
    real, unseen = (examples(data.at(starts), data.training.times[starts]) for starts in (train, held_out))
    times = trial.beside["times"][:, 0] if "times" in trial.beside else data.training.times[train]
    fake, usual = examples(trial.samples, np.resize(times, len(trial.samples))), error(real, unseen)
    return {"tstr_calendar": error(fake, unseen) / usual, "trts_calendar": error(real, fake) / usual}
