"""Check-ins: who was at which place, and when."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from stgan_bench.sources import Source

HOURS = 168  # in a week
MONDAY = np.datetime64("1970-01-05", "s")  # on which week 0 starts
ROLES = ("user", "time", "place", "category", "latitude", "longitude")


@dataclass
class Checkins(Source):
    """A row for each visit, sorted by user and then by time. Users, places and categories count from 0."""

    user: NDArray
    week: NDArray  # counted from `MONDAY` if the data is dated
    hour: NDArray  # since the week's start, on the local clock
    place: NDArray
    users: NDArray  # their names
    places: NDArray
    category: NDArray  # all 0 if the data has none
    categories: tuple[str, ...] = ()
    position: NDArray | None = None  # (R, 2): latitude and longitude
    dated: bool = True  # otherwise it has only weekdays and whole hours
    tested: NDArray | None = None  # the rows of the source's own test split
    columns: dict[str, str] = field(
        default_factory=lambda: {role: role for role in ROLES}
    )  # by role, in the file's order

    def times(self, rows: NDArray) -> NDArray:
        return moments(self.week[rows], self.hour[rows])


def moments(week: NDArray | int, hour: NDArray) -> NDArray:
    return MONDAY + ((HOURS * week + hour) * 3600).round().astype("timedelta64[s]")
