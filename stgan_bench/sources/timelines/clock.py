"""Times as steps on an even grid. Months differ in length and offices close, and neither makes a gap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.sources.durations import in_ticks, spelled
from stgan_bench.sources.timelines.stamps import DAY, SECOND, Stamps

ON_THE_GRID, NEAR = 0.98, 0.01  # this share of the gaps lies within so much of a whole number of steps
USUALLY_OPEN, LONGEST_HOLIDAY = 0.8, 14  # a share of the open steps that have rows; days


@dataclass
class Clock:
    """Its arrays follow rows that are sorted by sequence, and then by time."""

    position: NDArray  # each row's step
    times: NDArray  # local, or else exact
    description: str
    step: float | None = None  # where all are equally long
    moved: int = 0
    moves: NDArray | float = 0.0  # by how much each time was, to lie on its step

    @classmethod
    def of(cls, stamps: Stamps, first: NDArray, step: float | str | None) -> Clock:
        """`first` marks each sequence's first row."""
        # Days and opening hours are even on the wall's clock, and a sensor's readings in UTC.
        by_wall = stamps.dated and len(pd.unique(stamps.local % DAY)) < len(pd.unique(stamps.exact % DAY))
        times = stamps.local if by_wall else stamps.exact
        gaps = _gaps(times, first)
        if step == "events":
            return cls(np.arange(len(times)), times, "each row is an event with its own time")
        if step == "row" or not gaps.any():
            return cls(np.cumsum(gaps > 0), times, "the rows are taken as evenly spaced")
        unit = SECOND if stamps.tick else 1
        if step:
            length = in_ticks(step, stamps.tick) * (stamps.tick or 1) * unit
        elif stamps.dated and (monthly := _monthly(times, first)):
            return monthly
        else:
            length = _usual_step(gaps[gaps > 0])
        every = f"every {spelled(length / SECOND)}" if stamps.tick else f"every {length:g}"
        exact = (times - times[first][np.cumsum(first) - 1]) / length
        position = np.floor(exact + 0.5).astype(np.int64)
        clock = cls(position, times, every, length / unit, int((np.abs(exact - position) > NEAR).sum()))
        if clock.moved:
            clock.moves = ((position - exact) * length).round(0 if stamps.tick else 9)
            clock.times = times + clock.moves
        if stamps.dated and not step and not clock.moved and length >= SECOND and not DAY % length:
            return _while_open(times, first, length, every) or clock
        return clock


def _gaps(times: NDArray, first: NDArray) -> NDArray:
    return np.where(first, 0, np.diff(times, prepend=times[:1]))


def _usual_step(gaps: NDArray) -> float:
    """The longest that nearly all gaps are multiples of. Where there is none, the stamps jitter about a typical one."""
    median = float(np.quantile(gaps, 0.5, method="lower"))
    distinct, counts = np.unique(gaps, return_counts=True)
    frequent = distinct[np.argsort(-counts)[:20]]
    divisor = float(np.gcd.reduce(frequent.astype(np.int64))) if not (frequent % 1).any() else median
    candidates = {
        median,
        *frequent[np.sort(counts)[::-1][:20] >= 0.02 * len(gaps)],
        *[divisor] * (divisor > median / 8),
    }
    for step in sorted(candidates, reverse=True):
        multiples = np.maximum(np.round(gaps / step), 1)
        if (fits := np.abs(gaps / step - multiples) <= NEAR).mean() >= ON_THE_GRID:
            return _simplest(gaps[fits] / multiples[fits], step)
    return _simplest(gaps[np.abs(gaps - median) < median / 2], median)


def _simplest(steps: NDArray, usual: float) -> float:
    """Their mean, or a simpler number that would drift from it by no more than they vary."""
    mean, error = steps.mean(), np.ptp(steps) / len(steps) + 1e-9 * usual
    simpler = [usual, *(float(f"{mean:.{digits}g}") for digits in range(1, 10))]
    return next((float(step) for step in simpler if abs(step - mean) <= error), float(mean))


def _monthly(times: NDArray, first: NDArray) -> Clock | None:
    """One day in every so many months, whichever it is; or the same two or three days of each."""
    gaps = _gaps(times, first)
    usual = np.median(gaps[gaps > 0]) / DAY
    if usual < 9 or (usual < 29 and not (gaps % (7 * DAY)).any()) or not np.ptp(gaps[gaps > 0]):
        return None
    dates = pd.DatetimeIndex(times.astype(np.int64).astype("datetime64[us]"))
    month = (12 * dates.year + dates.month).to_numpy()
    days, slot = np.unique(np.where(dates.is_month_end, 31, dates.day), return_inverse=True)
    if usual >= 26 and _gaps(month, first)[gaps > 0].all():
        count = max(round(_usual_step(_gaps(month, first)[gaps > 0].astype(np.float64))), 1)
        return Clock(np.round(month / count + 1e-6).astype(np.int64), times, f"every {count} months")
    if len(days) <= 3:
        return Clock(month * len(days) + slot, times, f"on days {' and '.join(map(str, days))} of each month")
    return None


def _while_open(times: NDArray, first: NDArray, step: float, every: str) -> Clock | None:
    """Where some steps of the day or the week never have a row, and the others nearly always, those are closed.

    Then a few whole days without rows are holidays.
    """
    per_day, day = round(DAY / step), (times // DAY).astype(np.int64)
    slot = (times % DAY // step).astype(np.int64)
    is_open = np.zeros((7, per_day), bool)
    is_open[day % 7, slot] = True
    if per_day > 1 and np.ptp(day) < 21:  # too short to tell a closed Saturday afternoon from a gap
        is_open = np.outer(is_open.any(1) | (np.ptp(day) < 7), is_open.any(0))
    if is_open.mean() > 0.95 or np.ptp(day) < (2 if per_day > 1 else 6):
        return None
    before = np.cumsum(is_open).reshape(7, per_day) - is_open

    def count(days: NDArray, slots: NDArray | int) -> NDArray:
        return days // 7 * is_open.sum() + before[days % 7, slots]

    skipped = _gaps(day, first) - 1
    holidays = np.where((skipped > 0) & (skipped <= LONGEST_HOLIDAY), count(day, 0) - count(day - skipped, 0), 0)
    steps = _gaps(count(day, slot), first) - holidays
    if (
        not steps.any()
        or (steps[steps > 0] == 1).mean() < USUALLY_OPEN
        or not (_gaps(times, first) > steps * step).any()
    ):
        return None
    if per_day == 1:
        return Clock(np.cumsum(steps), times, "every trading day: weekends and holidays are no gaps")
    return Clock(np.cumsum(steps), times, f"{every} while open: closed hours and holidays are no gaps")
