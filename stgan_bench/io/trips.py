"""From tables of trips to counts on a grid: daily flows between tiles, or flows in and out of each tile.

The tables are read once, into a temporary file, so memory does not grow with the number of trips.
"""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveFloat

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.grid import Area, Grid
from stgan_bench.io.paths import matching_files

DAY, MAX_COUNTS, SAMPLED_POINTS = 24 * 60, 150_000_000, 200_000
UNCOVERED_SHARE, STRAY_SHARE = 0.1, 0.02  # of a usual day's trips
STORM_DAYS = 7


def _usual(citi: tuple[str, str], ends: tuple[str, ...], parts: tuple[str, ...]) -> tuple[str, ...]:
    return *citi, *(f"{end}_{part}" for end in ends for part in parts)


_START, _END = ("start", "pickup", "origin", "from"), ("end", "dropoff", "destination", "to")
_TIME, _LAT, _LON = ("time", "datetime"), ("lat", "latitude"), ("lng", "lon", "longitude")
NAMES = {
    "start_time": _usual(("starttime", "started_at"), _START, _TIME),
    "end_time": _usual(("stoptime", "ended_at"), _END, _TIME),
    "start_lat": _usual(("start station latitude", "start_lat"), _START, _LAT),
    "start_lon": _usual(("start station longitude", "start_lng"), _START, _LON),
    "end_lat": _usual(("end station latitude", "end_lat"), _END, _LAT),
    "end_lon": _usual(("end station longitude", "end_lng"), _END, _LON),
}


class Tiling(BaseModel):
    columns: Names = []  # in the order of NAMES, where the names are not the usual ones
    area: Area | None = None
    tile_metres: PositiveFloat | None = None


class Chunk(NamedTuple):
    start: NDArray  # local minutes since 1970
    end: NDArray
    origin: NDArray  # (n, 2): latitude and longitude
    destination: NDArray


class Trips:
    def __init__(self, path: Path, tiling: Tiling, dialect: Dialect, grid: Grid | None = None) -> None:
        self.given_grid = grid
        self.files, self.tiling, self.dialect = matching_files(path), tiling, dialect
        self.total, self.chunk_count = 0, 0
        self.dropped: Counter[str] = Counter()

    def __enter__(self) -> Self:
        self.spool = tempfile.TemporaryFile()
        for index in events.counted("Reading trips", len(self.files)):
            for chunk in self._read(self.files[index]):
                self.chunk_count += 1
                for part in chunk:
                    np.save(self.spool, part)
        if self.total == self.dropped.total():
            raise UserError(f"No trip can be used: {self.describe()['trips']}.")
        self.days, self.partial_days = self._covered_days()
        self.grid = self.given_grid or Grid.over(self.tiling.area or self._area(), self.tiling.tile_metres)
        return self

    def __exit__(self, *_: object) -> None:
        self.spool.close()

    def _read(self, file: Path) -> Iterator[Chunk]:
        from stgan_bench.io.table import Table

        table = Table(file, self.dialect)
        names = table.roles(NAMES, self.tiling.columns)
        for rows in table.chunks(names):
            start, end = (table.times(rows[name], as_written=True).to_numpy() for name in names[:2])
            points = np.column_stack([table.numbers(rows[name]) for name in names[2:]])
            self.total += len(rows)
            placed = (np.abs(points) <= (90, 180, 90, 180)).all(1) & points[:, :2].any(1) & points[:, 2:].any(1)
            # When clocks go back, a real trip can seem to end up to an hour before it starts.
            kept = self._keep(
                {
                    "with no time": ~(np.isnat(start) | np.isnat(end)),
                    "with no coordinates": placed,
                    "ending over an hour before they start": ~(end < start - np.timedelta64(1, "h")),
                }
            )
            start, end = (time[kept].astype("datetime64[m]").astype(np.int64) for time in (start, end))
            yield Chunk(start, end, points[kept, :2], points[kept, 2:])

    def _keep(self, tests: dict[str, NDArray]) -> NDArray:
        """The trips that pass every test. Each of the others is counted under the first that it fails."""
        kept = np.ones_like(next(iter(tests.values())))
        for reason, passed in tests.items():
            self.dropped[reason] += int((kept & ~passed).sum())
            kept &= passed
        return kept

    def _chunks(self) -> Iterator[Chunk]:
        self.spool.seek(0)
        return (Chunk(*(np.load(self.spool) for _ in Chunk._fields)) for _ in range(self.chunk_count))

    def _area(self) -> Area:
        """The box around the trips' ends, without those far beyond where 98% of them lie."""
        stride = math.ceil(self.total / SAMPLED_POINTS)
        points = np.concatenate([np.r_[c.origin[::stride], c.destination[::stride]] for c in self._chunks()])
        low, high = np.quantile(points, [0.01, 0.99], axis=0, method="nearest")
        margin = (high - low).max() / 4
        near = points[((points >= low - margin) & (points <= high + margin)).all(1)]
        (south, west), (north, east) = near.min(0) - 1e-6, near.max(0) + 1e-6
        return south, west, north, east

    def _covered_days(self) -> tuple[NDArray, int]:
        """The days with trips, but for stray dates, and days at the edge of a gap whose busy hours the files miss."""
        by_minute: dict[int, NDArray] = {}
        for chunk in self._chunks():
            minutes, counts = np.unique(chunk.start, return_counts=True)
            for day in np.unique(minutes // DAY):
                part = slice(*np.searchsorted(minutes, [day * DAY, (day + 1) * DAY]))
                by_minute.setdefault(int(day), np.zeros(DAY, np.int64))[minutes[part] % DAY] += counts[part]
        with_trips, totals = len(by_minute), {day: counts.sum() for day, counts in by_minute.items()}
        sizes = np.sort(list(totals.values()))
        typical = sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)]  # the size of the median trip's day
        ordinary = np.array(sorted(day for day, total in totals.items() if total >= STRAY_SHARE * typical))
        for day in set(totals) - set(ordinary):  # a storm lies among ordinary days, and a wrong date does not
            if (
                not ((day - STORM_DAYS <= ordinary) & (ordinary < day)).any()
                or not ((day < ordinary) & (ordinary <= day + STORM_DAYS)).any()
            ):
                del by_minute[day]
        usual = np.cumsum(np.r_[0, sum(by_minute.values())])

        def covered(day: int) -> bool:
            first, last = np.flatnonzero(by_minute[day])[[0, -1]]
            before, after = (
                usual[first] * (day - 1 not in by_minute),
                (usual[-1] - usual[last + 1]) * (day + 1 not in by_minute),
            )
            return max(before, after) <= UNCOVERED_SHARE * usual[-1]

        days = np.array(sorted(filter(covered, by_minute)))
        if not len(days):
            raise UserError("The trips do not cover one whole day.")
        return days, with_trips - len(days)

    def _counts(self, *shape: int) -> NDArray:
        if math.prod(shape) > MAX_COUNTS:
            raise UserError(
                f"{shape} counts are past the limit of {MAX_COUNTS:,}. Raise data.tile_metres, or use fewer days."
            )
        return np.zeros(shape, np.int32)

    def daily_flows(self) -> tuple[NDArray, NDArray]:
        """(days, n, n) trips from tile to tile, and the numbers of those n tiles: the ones with any trip."""
        used = np.zeros(self.grid.rows * self.grid.columns + 1, bool)
        for chunk in self._chunks():
            used[self.grid.tile(np.r_[chunk.origin, chunk.destination])] = True
        tiles = np.flatnonzero(used[:-1])
        flows = self._counts(len(self.days), len(tiles), len(tiles))
        for start, end, *ends in self._chunks():
            origin, destination = map(self.grid.tile, ends)
            kept = self._keep(
                {
                    "ending on another date": start // DAY == end // DAY,
                    "with an end outside the area": (origin >= 0) & (destination >= 0),
                    "on a day that is only partly covered": np.isin(start // DAY, self.days),
                }
            )
            day = np.searchsorted(self.days, start[kept] // DAY)
            np.add.at(flows, (day, *np.searchsorted(tiles, [origin[kept], destination[kept]])), 1)
        return flows, tiles

    def slot_flows(self, minutes: int) -> tuple[NDArray, NDArray]:
        """(slots, 2, rows, columns) trips that start and that end in each tile, and which slots are covered."""
        first, tiles = self.days[0] * DAY, self.grid.rows * self.grid.columns
        flows = self._counts((self.days[-1] + 1 - self.days[0]) * DAY // minutes, 2, tiles)
        for start, end, *ends in self._chunks():
            places, dated = list(map(self.grid.tile, ends)), [np.isin(time // DAY, self.days) for time in (start, end)]
            self._keep(
                {
                    "wholly outside the area": np.maximum(*places) >= 0,
                    "on a day that is only partly covered": dated[0] | dated[1],
                }
            )
            for channel, time in enumerate((start, end)):
                kept = (places[channel] >= 0) & dated[channel]
                np.add.at(flows[:, channel], ((time[kept] - first) // minutes, places[channel][kept]), 1)
        covered = np.isin((first + minutes * np.arange(len(flows))) // DAY, self.days)
        return flows.reshape(-1, 2, self.grid.rows, self.grid.columns), covered

    def describe(self) -> dict[str, str]:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.dropped.items() if count)
        facts = {
            "trips": f"{self.total - self.dropped.total():,} of {self.total:,} kept"
            + f"; dropped {reasons}" * bool(reasons)
        }
        if self.total > self.dropped.total():
            first, last = self.days[[0, -1]].astype("datetime64[D]")
            absent = self.days[-1] + 1 - self.days[0] - len(self.days)
            gaps = f"; not covered: {absent:,} days in between; partly covered and left out: {self.partial_days:,}"
            facts |= {"dates": f"{first} to {last}" + gaps * bool(absent + self.partial_days), "grid": str(self.grid)}
        return facts
