"""A grid of tiles over a city."""

import math
from dataclasses import dataclass
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError

EARTH_KM = 6371.01
METRES_PER_DEGREE = 1000 * EARTH_KM * math.pi / 180
USUAL_TILES, MAX_TILES = 64, 10_000
type Area = tuple[float, float, float, float]  # south, west, north, east, in degrees


@dataclass(frozen=True)
class Grid:
    """Tiles are numbered row by row, from the south-west."""

    south: float
    west: float
    height: float  # of a tile, in degrees
    width: float
    rows: int
    columns: int

    @classmethod
    def over(cls, area: Area, metres: float | None) -> Grid:
        """Square tiles with sides of so many metres: by default, a round number that gives about 64."""
        south, west, north, east = area
        if not (-90 <= south <= north <= 90 and -180 <= west <= east <= 180):
            raise UserError(f"data.area={list(area)} is not [south, west, north, east] in degrees.")
        shrink = math.cos(math.radians((south + north) / 2))
        tall, wide = (north - south) * METRES_PER_DEGREE, (east - west) * METRES_PER_DEGREE * shrink
        metres = metres or 50 * math.ceil(
            max(math.sqrt(tall * wide / USUAL_TILES), (tall + wide) / USUAL_TILES, 1) / 50
        )
        rows, columns = int(tall / metres) + 1, int(wide / metres) + 1
        if rows * columns > MAX_TILES:
            raise UserError(
                f"Tiles of {metres:g} m make a grid of {rows:,} by {columns:,}, past the limit of {MAX_TILES:,} tiles. "
                "Raise data.tile_metres, or narrow data.area."
            )
        return cls(south, west, metres / METRES_PER_DEGREE, metres / METRES_PER_DEGREE / shrink, rows, columns)

    def tile(self, points: NDArray) -> NDArray:
        """(n, 2) latitudes and longitudes to tile numbers, or −1 outside."""
        row, column = np.floor((points - (self.south, self.west)) / (self.height, self.width)).T
        inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.where(inside, row * self.columns + column, -1).astype(np.int64)

    def bounds(self) -> NDArray:
        """(tiles, 4): west, south, east, north."""
        row, column = np.indices((self.rows, self.columns)).reshape(2, -1)
        west, south = self.west + column * self.width, self.south + row * self.height
        return np.column_stack([west, south, west + self.width, south + self.height])

    @override
    def __str__(self) -> str:
        corner = f"{self.south:.2f}, {self.west:.2f}"  # more digits would be one trip's
        return f"{self.rows} rows of {self.columns} tiles, each {self.height * METRES_PER_DEGREE:,.0f} m, from {corner}"


def distances_km(bounds: NDArray) -> NDArray:
    """Haversine distances between the tiles' centres."""
    longitude, latitude = np.radians((bounds[:, :2] + bounds[:, 2:]) / 2).T
    north, east = (np.sin((angle[:, None] - angle) / 2) ** 2 for angle in (latitude, longitude))
    return 2 * EARTH_KM * np.arcsin(np.sqrt(north + np.outer(np.cos(latitude), np.cos(latitude)) * east))
