"""Users' own check-ins: a table with named columns, or one of the public dumps as it is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.table import Table
from stgan_bench.io.text import plain
from stgan_bench.sources.checkins import HOURS, MONDAY, Checkins
from stgan_bench.sources.timelines.stamps import DAY, SECOND, Stamps

USUAL = {
    "user": ("user", "user_id", "userid", "uid", "person", "customer", "customer_id", "id"),
    "time": ("time", "timestamp", "datetime", "utc_time", "utctimestamp", "check-in time", "checkin_time", "date"),
    "place": ("place", "place_id", "venue", "venue_id", "poi", "poi_id", "location", "location_id"),
    "category": ("category", "venue_category", "category_name", "kind", "type"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "lng", "long"),
    "offset": ("timezone_offset", "utc_offset"),  # minutes ahead of UTC
}
DUMPS = {  # which have no header, by their number of columns
    3: ("user", "time", "place"),
    5: ("user", "time", "latitude", "longitude", "place"),  # Gowalla and Brightkite
    8: ("user", "place", "", "category", "latitude", "longitude", "offset", "time"),  # Foursquare
}
FOURSQUARE_TIME, UNKNOWN = "%a %b %d %H:%M:%S %z %Y", "unknown"


def read(path: Path, dialect: Dialect, columns: Names, timezone: str | None) -> Checkins:
    table = Table(path, dialect, [name for names in USUAL.values() for name in names])
    found = _columns(table, columns)
    rows = table.read(list(found.values()))
    cells = {role: rows[name] for role, name in found.items()}
    (users, user), (places, place) = table.numbered(cells["user"]), table.numbered(cells["place"])
    exact, local, clock = _times(table, cells, timezone, user)
    # Whatever the order of the rows, the result is the same.
    order = np.lexsort([place, exact, user])
    again = np.r_[False, (np.diff(np.column_stack([user, exact, place])[order], axis=0) == 0).all(1)]
    kept = order[~again]
    week, hour = np.divmod((local[kept] / SECOND - MONDAY.astype(np.int64)) / 3600, HOURS)
    kept, week, hour = (
        part[np.lexsort([week, user[kept]])] for part in (kept, week, hour)
    )  # a flight may go back a day
    categories, category = (), np.zeros(len(rows), np.int64)
    if "category" in cells:
        names, category = table.numbered(table.words(cells["category"]).fillna(UNKNOWN))
        categories = tuple(names.tolist())
    facts = {"columns": ", ".join(f"{name} as {role}" for role, name in found.items()), "hours": clock}
    facts |= table.unused(found.values()) | ({"repeats": f"{again.sum():,} rows are left out"} if again.any() else {})
    in_order = sorted(found.keys() - {"offset"}, key=lambda role: table.positions[found[role]])
    return Checkins(
        *(user[kept], week.astype(np.int64), hour, place[kept], users, places, category[kept], categories),
        position=_positions(table, cells)[kept] if "latitude" in cells else None,
        columns={role: found[role] if table.has_header else role for role in in_order},
        facts=facts,
        own=True,
    )


def read_like(reading: Mapping[str, Any], path: Path) -> Checkins:
    """Another file, with the settings of a run's own, if it had one."""
    arguments: dict[str, Any] = {"dialect": Dialect(), "columns": [], "timezone": None, **reading, "path": path}
    return read(**arguments)


def _columns(table: Table, given: Sequence[str]) -> dict[str, str]:
    """The column for each role that the table has."""
    if given:
        roles = [role for role in USUAL if role != "category" or len(given) != 5]
        found = dict(zip(roles, map(table.require, given), strict=False))
    elif table.has_header:
        found = {role: name for role, names in USUAL.items() if (name := table.find(*names))}
    else:
        found = {
            role: name for role, name in zip(DUMPS.get(len(table.columns), ()), table.columns, strict=False) if role
        }
    if not found.keys() >= {"user", "time", "place"} or ("latitude" in found) != ("longitude" in found):
        raise UserError(
            f"{table.name} has the columns {', '.join(table.columns)}. Say which to use, in this order: "
            "data.columns=[user,time,place,category,latitude,longitude]. The category or the last two may be left out."
        )
    return found


def _times(
    table: Table, cells: Mapping[str, pd.Series], zone: str | None, user: NDArray
) -> tuple[NDArray, NDArray, str]:
    """Exact and local times in microseconds, and a line on where the local ones come from."""
    column = cells["time"]
    if table.text(column).str.fullmatch(r"\w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}").any():
        parsed = pd.to_datetime(column, format=FOURSQUARE_TIME, utc=True, errors="coerce")
        table.refuse(column, parsed.isna(), "is not a date")
        column = parsed
    elif plain(str(column.name)).startswith("utc") and table.kind(column) == "time":
        column = table.times(column).dt.tz_localize("UTC").rename(column.name)
    stamps = Stamps.read(table, column.to_frame(), [str(column.name)], zone, user)
    if not stamps.dated or not (stamps.local % DAY).any():  # dates alone leave the order of a day's visits open
        raise UserError(f"{table.name}: '{column.name}' should hold dates with times of day, or Unix times.")
    if "offset" in cells and not zone:
        minutes = table.numbers(cells["offset"])
        table.refuse(
            cells["offset"], ~(np.abs(minutes) <= 14 * 60) | (minutes % 15 != 0), "is not a number of minutes from UTC"
        )
        return stamps.exact, stamps.exact + 60 * SECOND * minutes, f"local, by '{cells['offset'].name}'"
    in_utc = table.has_zone(column) and (stamps.exact == stamps.local).all()
    clock = f"in {zone}" if zone else "in UTC; data.timezone= makes them local" if in_utc else "as they are written"
    return stamps.exact, stamps.local, clock


def _positions(table: Table, cells: Mapping[str, pd.Series]) -> NDArray:
    degrees = {role: table.numbers(cells[role]) for role in ("latitude", "longitude")}
    for (role, values), limit in zip(degrees.items(), (90, 180), strict=True):
        table.refuse(cells[role], ~(np.abs(values) <= limit), f"is not a {role}")
    return np.column_stack(list(degrees.values()))
