"""The times of irregular events: one more number that never falls, and the time of day at which they begin."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stgan_bench.tasks.series.column import Measured
from stgan_bench.tasks.series.dates import DAY
from stgan_bench.tasks.series.encoding.numbers import Number
from stgan_bench.tasks.series.encoding.rows import Channels, Rows


@dataclass(frozen=True)
class Events:
    time: Number
    unit: float  # that all dates are multiples of, in seconds
    dated: bool

    @classmethod
    def of(cls, name: str, rows: Rows, dated: bool, records: NDArray | None) -> Events:
        assert rows.times is not None
        unit = next((unit for unit in (DAY, 3600.0, 60.0) if dated and not (rows.times % unit).any()), 1.0)
        column = replace(Measured.of(name, rows.times / unit, records).column, codes=())
        return cls(Number(column, trend=1).with_floor(replace(rows, numbers={name: rows.times / unit})), unit, dated)

    @property
    def has_hours(self) -> bool:
        return self.dated and self.unit < DAY

    def encode(self, rows: Rows) -> Channels:
        assert rows.times is not None
        channels = self.time.encode(replace(rows, numbers={self.time.name: rows.times / self.unit}))
        return channels | ({"hour:": rows.times % DAY} if self.has_hours else {})

    def decode(self, channels: Channels) -> NDArray:
        """The date's channel is too coarse to tell the time of day, so that has a channel of its own."""
        times = self.time.decode(channels, {}, clip=False) * self.unit
        if not self.has_hours:
            return times
        shift = (channels["hour:"][..., :1] - times[..., :1] + DAY / 2) % DAY - DAY / 2
        return times + np.round(shift / self.unit) * self.unit
