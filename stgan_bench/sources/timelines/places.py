"""A timeline as one row for each step and one column for each place: every feature of every id."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.arrays import MAX_VALUES
from stgan_bench.io.text import plain
from stgan_bench.sources.timelines import Timeline

DAY, WEEK = 86_400, 604_800


@dataclass
class Places:
    rows: NDArray  # (T, N), with NaN where a value is missing
    names: list[str]
    features: list[str]  # of each place
    times: NDArray | None  # (T,), as in `Calendar.local`

    @classmethod
    def of(cls, source: Timeline) -> Places:
        calendar, width = source.calendar, len(source.names)
        owner = np.repeat(np.zeros_like(source.lengths) if source.owners is None else source.owners, source.lengths)
        present, times = np.ones(len(owner), bool), None
        if calendar is None:  # ids end together, since what is forecast is what follows
            step = np.arange(len(owner)) - np.cumsum(np.bincount(owner))[owner] + np.bincount(owner).max()
        elif calendar.events:
            raise UserError("A forecast needs even steps. Choose one with data.step=, in place of events.")
        else:
            exact = calendar.times[present := ~np.isnan(calendar.times)]
            even = calendar.step and np.round((exact - exact.min()) / calendar.step).astype(np.int64)
            step = even if isinstance(even, np.ndarray) else np.unique(exact, return_inverse=True)[1]
        ids = np.arange(owner.max() + 1) if source.ids is None else source.ids
        if (step.max() + 1) * len(ids) * width > MAX_VALUES:
            raise UserError(
                f"{step.max() + 1:,} steps of {len(ids) * width:,} series pass the limit of {MAX_VALUES:,} values."
            )
        rows = np.full((step.max() + 1, len(ids), width), np.nan, np.float64)
        rows[step, owner[present]] = source.rows[present]
        if calendar:
            known, first = np.unique(step, return_index=True)
            times = np.interp(np.arange(len(rows)), known, calendar.local[present][first])
        pairs = [(str(id_), name) for id_ in ids for name in source.names]
        names = [name if len(ids) == 1 else id_ if width == 1 else f"{id_} | {name}" for id_, name in pairs]
        return cls(rows.reshape(len(rows), -1), names, [name for _, name in pairs], times)

    def matching(self, asked: list[str], setting: str) -> NDArray:
        """The places that have one of these names, or whose feature has."""
        found = np.zeros(len(self.names), bool)
        names = np.array([list(map(plain, self.names)), list(map(plain, self.features))])
        for name in asked:
            if not (alike := (names == plain(name)).any(0)).any():
                raise unknown(f"column in {setting}", name, self.features)
            found |= alike
        return found


@dataclass(frozen=True)
class Pace:
    """How times go on: by a step, in opening hours alone, or by months."""

    step: float = 1.0
    dated: bool = False
    opening: tuple[float, ...] = ()  # the times of the week that have rows, unless all do
    months: int = 0

    @classmethod
    def of(cls, times: NDArray, dated: bool, step: float | None) -> Pace:
        gaps = np.diff(times)
        if step or not dated or not len(gaps):
            return cls(step or float(np.median(gaps) if len(gaps) else 1), dated)
        if gaps.min() >= 26 * DAY:
            return cls(float(np.median(gaps)), True, months=round(np.median(gaps) / (30.44 * DAY)))
        opening = np.unique(times % WEEK)
        return cls(float(np.median(gaps)), True, tuple(opening.tolist()) * (2 * len(opening) <= len(times)))

    def after(self, last: float, count: int, holidays: list[str]) -> NDArray:
        ahead = np.arange(1, count + 1)
        if self.months:
            import pandas as pd

            date = pd.Timestamp(last, unit="s")
            offset = pd.offsets.MonthEnd if date.is_month_end else lambda months: pd.DateOffset(months=months)
            return np.array([(date + offset(self.months * int(k))).timestamp() for k in ahead])
        if not self.opening:
            return last + self.step * ahead
        weeks = last // WEEK + np.arange(count // len(self.opening) + len(holidays) + 2)
        times = (weeks[:, None] * WEEK + self.opening).ravel()
        closed = np.isin(times // DAY, np.array(holidays, "datetime64[D]").astype(int))
        return times[(times > last) & ~closed][:count]
