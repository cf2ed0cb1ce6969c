"""A user's coordinates as metres on a plane, and back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RADIUS = 6_371_010


@dataclass(frozen=True)
class Plane:
    """Degrees go through the transverse Mercator projection of a sphere. It is true to 0.5% within 500 km."""

    metres: float = 1  # in one unit
    centre: tuple[float, float] | None = None  # longitude and latitude, if the units are degrees

    def to_metres(self, points: NDArray) -> NDArray:
        if self.centre is None:
            return points * self.metres
        east, north = np.radians(np.moveaxis(points - (self.centre[0], 0), -1, 0))
        x, y = np.arctanh(np.cos(north) * np.sin(east)), np.arctan2(np.tan(north), np.cos(east))
        return RADIUS * np.stack([x, y - np.radians(self.centre[1])], -1)

    def from_metres(self, points: NDArray) -> NDArray:
        if self.centre is None:
            return points if self.metres == 1 else (points / self.metres).round(6)
        x, y = np.moveaxis(points / RADIUS + (0, np.radians(self.centre[1])), -1, 0)
        east, north = np.degrees([np.arctan2(np.sinh(x), np.cos(y)), np.arcsin(np.sin(y) / np.cosh(x))])
        return np.stack([(east + self.centre[0] + 180) % 360 - 180, north], -1).round(9)
