"""The calendar that a model may read, so that an export's dates are true of its rows. Times are local, in seconds."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.tasks.series.outline import outline

DAY = 86_400.0
WEEK, YEAR = 7 * DAY, 365.2425 * DAY
KNOTS, HARMONICS = 101, 24


def weekdays(times: NDArray) -> NDArray:
    """From Monday as 0. The clock starts on a Thursday."""
    return (times // DAY + 3).astype(np.int64) % 7


def months(times: NDArray) -> NDArray:
    """From January as 0."""
    return times.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) % 12


@dataclass(frozen=True)
class Dates:
    """A cycle counts only if the data covers it: three days, three weeks, or most of a year."""

    step: float
    daily: int  # harmonics
    weekly: bool
    yearly: int
    days: tuple[float, ...]  # quantiles of the days on which windows start,
    hours: tuple[float, ...]  # and of their times of day
    spacing: float  # all starts lie so far apart, or a multiple of that,
    phase: float  # from this one
    closed: tuple[int, ...] = ()  # the weekdays on which no day starts, from Monday as 0

    @classmethod
    def of(cls, starts: NDArray, records: NDArray, step: float, window: int) -> Dates | None:
        span = np.ptp(starts) + window * step
        daily = min(int(DAY / step / 2), HARMONICS) * (span >= 3 * DAY)
        weekly, yearly = bool(step <= DAY and span >= 3 * WEEK), 2 * int(span >= 0.9 * YEAR and step <= YEAR / 8)
        days, hours = (outline(part, records) for part in np.divmod(starts, DAY))
        if days is None or hours is None or not (daily or weekly or yearly):
            return None
        ticks = (starts * 1e6).round().astype(np.int64)
        spacing = float(np.gcd.reduce(ticks - ticks[0]) / 1e6) or step
        picked = np.linspace(0, len(days) - 1, KNOTS).astype(int)
        knots = tuple(days[picked].tolist()), tuple(hours[picked].tolist())
        closed = tuple(np.setdiff1d(range(7), weekdays(starts)).tolist()) if weekly and spacing == DAY else ()
        return cls(step, int(daily), weekly, yearly, *knots, spacing, float(starts[0] % spacing), closed)

    @property
    def size(self) -> int:
        return 2 * (self.daily + self.yearly) + 7 * self.weekly

    def draw(self, n: int) -> NDArray:
        """When `n` windows start, spread as the training windows are."""
        levels, places = np.linspace(0, 1, KNOTS), torch.rand(2, n).numpy()
        start = np.interp(places[0], levels, self.days).round() * DAY + np.interp(places[1], levels, self.hours)
        start = self.phase + ((start - self.phase) / self.spacing).round() * self.spacing
        if (closed := np.isin(weekdays(start), self.closed)).any():
            start[closed] = self.draw(int(closed.sum()))
        return start

    def times(self, starts: Tensor, steps: int) -> Tensor:
        return starts[:, None] + self.step * torch.arange(steps, device=starts.device, dtype=torch.float64)

    def cycles(self, times: Tensor, season_shift: Tensor | float = 0.0) -> list[Tensor]:
        """The time of day, the weekday from Monday on, and the season: each (..., k), with k perhaps 0."""

        def waves(turns: Tensor, count: int) -> Tensor:
            angles = math.tau * (turns % 1).float()[..., None] * torch.arange(1, count + 1, device=times.device)
            return torch.cat([angles.sin(), angles.cos()], -1)

        # Within a day, weekdays blend over the hours around midnight, or a series would jump there.
        days = times / DAY if self.step < DAY else times // DAY + 0.5
        from_noon = ((days + 6)[..., None] - torch.arange(7 * self.weekly, device=times.device)) % 7 - 3.5
        weekday = (0.5 + (0.5 - from_noon.abs()) * 4).clamp(0, 1)
        return [waves(times / DAY, self.daily), weekday.float(), waves((times + season_shift) / YEAR, self.yearly)]
