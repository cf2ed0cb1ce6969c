"""The time of each row of a table, from one column or from several."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.errors import unknown
from stgan_bench.io.table import Table
from stgan_bench.io.text import plain
from stgan_bench.sources.timelines.roles import PARTS

SECOND = 1e6
DAY = 86_400 * SECOND


@dataclass
class Stamps:
    """Whole microseconds where the unit is known, since a float holds those exactly; else the column's own numbers."""

    exact: NDArray  # in UTC, where the file gives offsets or the user a zone
    local: NDArray
    tick: float | None  # the seconds in one of the column's units
    dated: bool

    @classmethod
    def read(cls, table: Table, rows: pd.DataFrame, columns: Sequence[str], zone: str | None, group: NDArray) -> Stamps:
        """Within a `group`, a local time that comes twice as the clocks go back is taken in the file's order."""
        first = table.instants(rows[columns[0]])
        if len(columns) > 1 and not first.dated:
            exact = local = _assembled(table, rows, columns)
            first = first._replace(tick=1.0, dated=True)
        elif first.tick:
            written = table.instants(rows[columns[0]], as_written=True) if first.dated else first
            later = sum(_seconds(table, rows[name], place) for place, name in enumerate(columns[1:]))
            exact, local = (np.round((times.values * first.tick + later) * SECOND) for times in (first, written))
        else:
            exact = local = first.values
        stamps = cls(exact, local, first.tick, first.dated)
        return stamps._in_zone(zone, table, rows[columns[0]], group) if zone and first.dated else stamps

    def _in_zone(self, zone: str, table: Table, column: pd.Series, group: NDArray) -> Stamps:
        if zone not in available_timezones():
            raise unknown("data.timezone", zone, available_timezones())
        times = pd.DatetimeIndex(self.exact.astype(np.int64).astype("datetime64[us]"))
        if table.has_zone(column):
            local = times.tz_localize("UTC").tz_convert(zone).tz_localize(None)
            return Stamps(self.exact, local.asi8.astype(np.float64), self.tick, True)
        newest_first = np.median(np.diff(self.exact, prepend=self.exact[0])) < 0
        again = pd.DataFrame({"group": group, "time": times}).duplicated(keep="last" if newest_first else "first")
        exact = times.tz_localize(zone, ambiguous=~again.to_numpy(), nonexistent="NaT")
        table.refuse(column, exact.isna(), f"is a time that the clocks skip in {zone}")
        return Stamps(exact.asi8.astype(np.float64), self.local, self.tick, True)

    def repeats_as_clocks_go_back(self, repeated: NDArray) -> bool:
        """Whether the repeated times lie in one hour of a night at a weekend in spring or autumn, and no others."""
        times = pd.DatetimeIndex(self.local[repeated].astype(np.int64).astype("datetime64[us]"))
        at_night = (times.hour <= 3) | (times.hour == 23)
        in_season = times.month.isin([2, 3, 4, 9, 10, 11]) & (times.day_of_week >= 4)
        return (
            self.dated and bool((at_night & in_season).all()) and times.floor("h").nunique() <= 1 + np.ptp(times.year)
        )


def _seconds(table: Table, column: pd.Series, place: int) -> NDArray:
    """Since midnight. After a date, plain numbers count hours, then minutes, then seconds."""
    time = table.instants(column)
    return time.values * (time.tick or 60 ** (2 - place))


def _assembled(table: Table, rows: pd.DataFrame, columns: Sequence[str]) -> NDArray:
    parts = {"day": np.ones(len(rows))}
    for part, name in zip(PARTS, columns, strict=False):
        values = table.instants(rows[name]).values
        if table.kind(rows[name]) == "clock":
            part = "second"
        parts |= {"month": 3 * values - 2} if plain(name) == "quarter" else {part: values}
    parts["year"] = parts["year"] + np.select([parts["year"] < 70, parts["year"] < 100], [2000, 1900])
    dates = pd.to_datetime(pd.DataFrame(parts), errors="coerce")
    table.refuse(rows[columns[0]], dates.isna().to_numpy(), f"does not make a date with {', '.join(columns[1:])}")
    return dates.dt.as_unit("us").to_numpy().astype(np.float64)
