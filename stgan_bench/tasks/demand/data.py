"""Trips on a grid, split in time: the published grids, a simulated city, and users' own trips."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, PositiveInt

from stgan_bench.contracts import SPLITS, Dataset, Split
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_counts
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.io.trips import Tiling, Trips
from stgan_bench.tasks.demand.timeline import DAY, GridSpec, Timeline

MAX_SCORED_VALUES = 200_000_000


def _divides_a_day(minutes: int) -> int:
    if DAY % minutes:
        raise ValueError("it should divide a day")
    return minutes


class Forecasting(BaseModel):
    minutes: Annotated[PositiveInt, AfterValidator(_divides_a_day)]
    horizon: PositiveInt
    lookback_days: PositiveInt
    draws: PositiveInt
    holidays: list[date]


class GridData(Dataset):
    """Of the covered slots, the first 70% train, 10% validate and 20% test. Inputs may reach back across a cut."""

    def __init__(
        self, frames: NDArray, start: np.datetime64, settings: Forecasting, covered: NDArray | None = None
    ) -> None:
        minutes, horizon, self.draws = settings.minutes, settings.horizon, settings.draws
        lookback = settings.lookback_days * DAY // minutes
        self.frames = frames.astype(np.float32)
        self.covered = np.ones(len(frames), bool) if covered is None else covered
        self.slots = start.astype("datetime64[m]").astype(int) // minutes + np.arange(len(frames))
        present, gaps = np.flatnonzero(self.covered), np.r_[0, np.cumsum(~self.covered)]
        cuts = [0, *(int(present[len(present) * tenths // 10]) for tenths in (7, 8)), len(frames)]
        self.train_end, self.targets = cuts[1], {}
        for split, first, end in zip(SPLITS, cuts, cuts[1:], strict=False):
            starts = np.arange(max(first, lookback), end - horizon + 1)
            self.targets[split] = starts[gaps[starts + horizon] == gaps[starts - lookback]]
        self.split = {split: len(starts) for split, starts in self.targets.items()}
        if not all(self.split.values()):
            raise UserError(
                f"{len(present) * minutes // DAY} days are too few, or too broken: each split needs a slot with "
                f"{settings.lookback_days} whole days before it, so about {2 * settings.lookback_days + 1} days "
                "in a row are needed. Lower data.lookback_days."
            )
        if self.draws * self.split["test"] * horizon * frames[0].size > MAX_SCORED_VALUES:
            raise UserError(
                f"The test forecasts would pass the limit of {MAX_SCORED_VALUES:,} values. "
                "Lower data.draws or data.horizon, or use larger tiles or slots."
            )
        channels, height, width = frames.shape[1:]
        self.spec = GridSpec((channels, height, width), minutes, lookback, horizon, list(map(str, settings.holidays)))
        recent = self.frames[-lookback:] if self.covered[-lookback:].all() else self.frames[:0]
        self.latest = {"frames": recent, "next_slot": self.slots[-1] + 1}
        self.values_hash = digest(self.frames, self.covered, str(start), settings.model_dump(mode="json"))
        self.facts: dict[str, str] = {}

    def truth(self, split: Split) -> NDArray:
        """(N, horizon, C, H, W)."""
        return self.frames[self.targets[split][:, None] + np.arange(self.spec.horizon)]

    @override
    def train(self, device: torch.device) -> Timeline:
        part = slice(self.train_end)
        return Timeline(self.spec, torch.tensor(self.frames[part], device=device), self.slots[part], self.covered[part])

    @override
    def describe(self) -> dict[str, str]:
        spec, (first, last) = self.spec, self.spec.times(self.slots[[0, -1]])
        shape, targets = "×".join(map(str, spec.shape)), (f"{count:,} {split}" for split, count in self.split.items())
        return self.facts | {
            "frames": f"{len(self.frames):,} of {shape}, every {spec.minutes} min, {first} to {last}",
            "targets": f"{', '.join(targets)}; horizon {spec.horizon}",
        }


class PublishedGrid(GridData):
    def __init__(self, file: PublicFile, mode: Literal["taxi", "bike"], start: datetime, settings: Forecasting) -> None:
        with np.load(file.fetch()) as archive:
            super().__init__(np.moveaxis(archive[mode], 3, 1), np.datetime64(start), settings)


class ToyGrid(GridData):
    """Rush hours into and out of a centre, quieter weekends, and weather that lasts for days."""

    def __init__(
        self, side: Annotated[int, Field(ge=1)], days: PositiveInt, seed: NonNegativeInt, settings: Forecasting
    ) -> None:
        random, hours = np.random.default_rng(seed), np.arange(days * DAY // settings.minutes) * settings.minutes / 60
        centre = np.exp(-np.square(np.indices((side, side)) / side - 0.4).sum(0) / 0.1)
        morning, evening = (np.exp(-np.square(hours % 24 - peak) / 8)[:, None, None, None] for peak in (8, 18))
        towards = np.stack([1 - centre, 2 * centre])
        weather = np.interp(hours, np.arange(0, 24 * days + 12, 12), random.lognormal(0, 0.35, 2 * days + 1))
        activity = (weather * np.where(hours // 24 % 7 < 5, 1, 0.5))[:, None, None, None]
        rates = 60 * activity * (0.15 + morning * towards + evening * towards[::-1])
        super().__init__(random.poisson(rates.round(3)), np.datetime64("2019-01-07"), settings)


class OwnGrid(GridData):
    """Tables of trips, or a ready (slots, channels, H, W) array with its start."""

    own = True

    def __init__(
        self, path: Path, start: datetime | None, settings: Forecasting, tiling: Tiling, dialect: Dialect
    ) -> None:
        if is_array_file(path):
            frames = read_counts(path, "frames")
            if frames.ndim != 4 or start is None:
                raise UserError(
                    f"{path.name} has shape {frames.shape}; expected (slots, channels, H, W), with the first "
                    "slot's time and the slots' length, as in data.start=2024-01-01T00:00 data.minutes=60."
                )
            super().__init__(frames, np.datetime64(start.replace(tzinfo=None)), settings)
            return
        with Trips(path, tiling, dialect) as trips:
            frames, covered = trips.slot_flows(settings.minutes)
        super().__init__(frames, trips.days[0].astype("datetime64[D]"), settings, covered)
        self.spec = replace(self.spec, grid=trips.grid, columns=tuple(tiling.columns), dialect=dialect)
        self.facts = trips.describe()
