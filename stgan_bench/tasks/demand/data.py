"""Trips on a grid, split in time."""

from datetime import date
from typing import override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveInt

from stgan_bench.contracts import SPLITS, Dataset, Split
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import MAX_VALUES
from stgan_bench.io.digest import digest
from stgan_bench.sources.splits import by_time
from stgan_bench.sources.trips import DAY, Frames, Minutes
from stgan_bench.tasks.demand.timeline import GridSpec, Timeline

MAX_SCORED_VALUES = 200_000_000


class Forecasting(BaseModel):
    minutes: Minutes
    horizon: PositiveInt
    lookback_days: PositiveInt
    draws: PositiveInt
    holidays: list[date]


class GridData(Dataset):
    """Of the covered slots, the first 70% train, 10% validate and 20% test. Inputs may reach back across a cut."""

    def __init__(self, source: Frames, settings: Forecasting) -> None:
        frames, start, covered, self.own, self.facts = (
            source.counts,
            source.start,
            source.covered,
            source.own,
            source.facts,
        )
        self.private = ("weights", "samples", "spec.json") * self.own  # one trip can be all that a tile has
        if frames.size > MAX_VALUES:
            raise UserError(f"The frames hold {frames.size:,} counts, past the limit of {MAX_VALUES:,}.")
        minutes, horizon, self.draws = settings.minutes, settings.horizon, settings.draws
        lookback = settings.lookback_days * DAY // minutes
        self.frames = frames.astype(np.float32)
        self.covered = np.ones(len(frames), bool) if covered is None else covered
        self.slots = start.astype("datetime64[m]").astype(int) // minutes + np.arange(len(frames))
        present, gaps = np.flatnonzero(self.covered), np.r_[0, np.cumsum(~self.covered)]
        cuts = [0, *present[np.searchsorted(by_time(len(present)), [1, 2])].tolist(), len(frames)]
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
        reading = source.grid, tuple(source.tiling.columns), source.dialect, source.tiling.count, source.centres
        self.spec = GridSpec(
            (channels, height, width), minutes, lookback, horizon, list(map(str, settings.holidays)), *reading
        )
        recent = self.frames[-lookback:] if self.covered[-lookback:].all() else self.frames[:0]
        self.latest = {"frames": recent, "next_slot": self.slots[-1] + 1}
        self.origins = {digest(self.frames): str(cuts[2])}
        self.values_hash = digest(self.frames, self.covered, str(start), settings.model_dump(mode="json"))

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
