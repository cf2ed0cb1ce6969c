"""The times of irregular events: one more number that never falls, and the time of day at which they begin.

They are told on a clock that stands still in the hours and on the weekdays that have no event.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stgan_bench.tasks.series.column import Column, Measured
from stgan_bench.tasks.series.dates import DAY, WEEK
from stgan_bench.tasks.series.encoding.numbers import Number
from stgan_bench.tasks.series.encoding.rows import Channels, Rows

HOUR = 3600.0


@dataclass(frozen=True)
class Events:
    time: Number
    unit: float  # that all dates are multiples of, in seconds
    dated: bool
    hours: tuple[int, ...] = ()  # of the week, counted from a Thursday, in which events happen

    @classmethod
    def of(cls, name: str, rows: Rows, dated: bool, records: NDArray | None) -> Events:
        assert rows.times is not None
        unit = next((unit for unit in (DAY, HOUR, 60.0) if dated and not (rows.times % unit).any()), 1.0)
        day, hour = np.divmod((rows.times % WEEK // HOUR).astype(int), 24)
        days = np.unique(day) if np.ptp(rows.times) >= WEEK else np.arange(7)
        hours = (24 * days[:, None] + (np.unique(hour) if unit < DAY else np.arange(24))).ravel().tolist() * dated
        events = cls(Number(Column(name, 0, 0, 0)), unit, dated, tuple(hours))
        ticks = events._ticks(rows.times)
        column = replace(Measured.of(name, ticks, records).column, codes=())
        return replace(events, time=Number(column, trend=1).with_floor(replace(rows, numbers={name: ticks})))

    @property
    def _day(self) -> float:
        """Its length on that clock, in units; or 0 if times have no hours."""
        return len({hour % 24 for hour in self.hours}) * HOUR / self.unit * (self.unit < DAY)

    def _ticks(self, times: NDArray) -> NDArray:
        if not self.dated:
            return times
        hours = times // WEEK * len(self.hours) + np.searchsorted(self.hours, times % WEEK // HOUR)
        return (hours * HOUR + times % HOUR) / self.unit

    def encode(self, rows: Rows) -> Channels:
        assert rows.times is not None
        channels = self.time.encode(replace(rows, numbers={self.time.name: (ticks := self._ticks(rows.times))}))
        return channels | ({"hour:": ticks % self._day} if self._day else {})

    def decode(self, channels: Channels) -> NDArray:
        """The date's channel is too coarse to tell the time of day, so that has a channel of its own."""
        ticks = self.time.decode(channels, {}, clip=False)
        if day := self._day:
            ticks = ticks + np.round((channels["hour:"][..., :1] - ticks[..., :1] + day / 2) % day - day / 2)
        if not self.dated:
            return ticks
        weeks, hour = np.divmod((ticks * self.unit // HOUR).astype(np.int64), len(self.hours))
        return weeks * WEEK + np.array(self.hours)[hour] * HOUR + ticks * self.unit % HOUR
