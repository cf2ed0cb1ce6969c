"""Trips, counted: from place to place on each day, or out of and into each tile in each slot of time."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, PositiveFloat, PositiveInt

from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.sources import Source
from stgan_bench.sources.trips.tiles import Area, Grid

DAY = 24 * 60


def _divides_a_day(minutes: int) -> int:
    if DAY % minutes:
        raise ValueError("it should divide a day")
    return minutes


type Minutes = Annotated[PositiveInt, AfterValidator(_divides_a_day)]  # in a slot
type Centres = dict[str, tuple[float, float]]  # each zone's latitude and longitude


class Tiling(BaseModel):
    columns: Names = []  # where their names are not the usual ones
    count: str | None = None
    area: Area | None = None
    tile_metres: PositiveFloat | None = None


@dataclass
class Flows(Source):
    counts: NDArray  # (days, n, n)
    dates: NDArray | None = None
    bounds: NDArray | None = None  # (n, 4): west, south, east, north. A zone's are its centre
    names: list[str] | None = None  # of zones
    test: NDArray | None = None  # the days that its publishers hold out


@dataclass
class Frames(Source):
    counts: NDArray  # (slots, channels, H, W)
    start: np.datetime64
    covered: NDArray | None = None  # (slots,): False where there is no data, as opposed to no trips
    # How trips became these, so that more can.
    grid: Grid | None = None
    tiling: Tiling = field(default_factory=Tiling)
    dialect: Dialect | None = None
    centres: Centres | None = None
