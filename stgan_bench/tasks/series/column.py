"""What is kept of a column of numbers: its bounds, decimals and codes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stgan_bench.tasks.series import outline

MAX_CODES = 32


@dataclass(frozen=True)
class Column:
    """A feature, as seen in the training rows."""

    name: str
    low: float
    high: float
    decimals: int
    codes: tuple[float, ...] = ()  # all its values, if they are few
    static: bool = False  # it is constant within each sequence

    def conform(self, values: NDArray, clip: bool) -> NDArray:
        if self.codes:
            return np.array(self.codes)[self.nearest_code(values)]
        rounded = values.round(self.decimals)
        return rounded.clip(self.low, self.high) if clip else rounded

    def nearest_code(self, values: NDArray) -> NDArray:
        codes = np.array(self.codes)
        return np.searchsorted((codes[1:] + codes[:-1]) / 2, values)


@dataclass(frozen=True)
class Measured:
    column: Column
    quantiles: NDArray
    exposes: bool  # these are single records' values

    @classmethod
    def of(cls, name: str, values: NDArray, records: NDArray | None) -> Measured:
        """Samples keep the data's decimals, or as many as resolve a ten-millionth of its range.

        With the record that each value belongs to, the bounds are the ends of an outline, and only common values are
        codes.
        """
        given = ~np.isnan(values)
        values, records = values[given], None if records is None else records[given]
        distinct, knots = np.unique(values), None if records is None else outline.outline(values, records)
        low, high = map(float, (distinct if knots is None else knots)[[0, -1]])
        finest = max(7 - math.floor(math.log10(high - low or 1.0)), 1)
        decimals = next((d for d in range(finest) if np.array_equal(distinct.round(d), distinct)), finest)
        codes = distinct[: len(distinct) * (len(distinct) <= min(MAX_CODES, len(values) // 10))]
        if knots is None or records is None:
            quantiles = np.quantile(values, np.linspace(0, 1, outline.LEVELS))
            return cls(Column(name, low, high, decimals, tuple(codes.tolist())), quantiles, True)
        if len(codes):
            codes = outline.common(values, records)
            codes = codes[: len(codes) * (np.isin(values, codes).mean() > 0.9)]
        column = Column(name, round(low, decimals), round(high, decimals), decimals, tuple(codes.tolist()))
        return cls(column, knots, False)
