"""Users' own trips, or ready arrays of their counts."""

from datetime import datetime
from pathlib import Path

import numpy as np

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_counts
from stgan_bench.io.dialect import Dialect
from stgan_bench.sources.trips import Flows, Frames, Minutes, Tiling
from stgan_bench.sources.trips.counting import Trips
from stgan_bench.sources.trips.tables import read_centres


def flows(path: Path, tiling: Tiling, dialect: Dialect, zones: Path | None = None) -> Flows:
    if not is_array_file(path):
        with Trips(path, tiling, dialect, read_centres(zones) if zones else None) as trips:
            return trips.daily_flows()
    counts = read_counts(path, "od")
    if counts.ndim != 3 or counts.shape[1] != counts.shape[2] or (counts % 1).any():
        raise UserError(f"{path.name} has shape {counts.shape}; expected whole numbers of trips, (days, n, n).")
    return Flows(counts, own=True)


def frames(
    path: Path, start: datetime | None, minutes: Minutes, tiling: Tiling, dialect: Dialect, zones: Path | None = None
) -> Frames:
    if not is_array_file(path):
        with Trips(path, tiling, dialect, read_centres(zones) if zones else None) as trips:
            return trips.slot_flows(minutes)
    counts = read_counts(path, "frames")
    if counts.ndim != 4 or start is None:
        raise UserError(
            f"{path.name} has shape {counts.shape}; expected (slots, channels, H, W), with the first "
            "slot's time and the slots' length, as in data.start=2024-01-01T00:00 data.minutes=60."
        )
    return Frames(counts, np.datetime64(start.replace(tzinfo=None)), own=True)
