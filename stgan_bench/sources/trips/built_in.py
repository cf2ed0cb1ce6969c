"""The published grids of trips, and simulated cities."""

from datetime import datetime
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.trips import DAY, Flows, Frames, Minutes
from stgan_bench.sources.trips.tiles import Grid, distances_km


def published_grid(file: PublicFile, mode: Literal["taxi", "bike"], start: datetime) -> Frames:
    with np.load(file.fetch()) as archive:
        return Frames(np.moveaxis(archive[mode], 3, 1), np.datetime64(start))


def toy_grid(side: PositiveInt, days: PositiveInt, seed: NonNegativeInt, minutes: Minutes) -> Frames:
    """Rush hours into and out of a centre, quieter weekends, and weather that lasts for days."""
    random, hours = np.random.default_rng(seed), np.arange(days * DAY // minutes) * minutes / 60
    centre = np.exp(-np.square(np.indices((side, side)) / side - 0.4).sum(0) / 0.1)
    morning, evening = (np.exp(-np.square(hours % 24 - peak) / 8)[:, None, None, None] for peak in (8, 18))
    towards = np.stack([1 - centre, 2 * centre])
    weather = np.interp(hours, np.arange(0, 24 * days + 12, 12), random.lognormal(0, 0.35, 2 * days + 1))
    activity = (weather * np.where(hours // 24 % 7 < 5, 1, 0.5))[:, None, None, None]
    rates = 60 * activity * (0.15 + morning * towards + evening * towards[::-1])
    return Frames(random.poisson(rates.round(3)), np.datetime64("2019-01-07"))


def toy_city(side: Annotated[int, Field(ge=2, le=20)], days: PositiveInt, seed: NonNegativeInt) -> Flows:
    """Trips that fall off with distance, go to work on weekdays and to the park at weekends, and follow the seasons."""
    random = np.random.default_rng(seed)
    dates = np.datetime64("2019-01-01") + np.arange(days).astype("timedelta64[D]")
    bounds = Grid(0, 0, 0.01, 0.01, side, side).bounds()
    homes, work, parks = random.lognormal(0, 0.7, (3, side**2))
    pull = np.where(np.is_busday(dates)[:, None], work, parks)
    activity = (1 - 0.5 * np.cos(2 * np.pi * np.arange(days) / 365)) * random.lognormal(0, 0.15, days)
    rates = 30 * activity[:, None, None] * homes[:, None] * pull[:, None] * np.exp(-distances_km(bounds) / 1.5)
    return Flows(random.poisson(rates.round(3)), dates, bounds)
