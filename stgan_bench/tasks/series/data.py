"""Series cut into windows and split, and the data sets that ship with the benchmark."""

import csv
import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.contracts import SPLITS, Dataset, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.windows import Column, SeriesSpec, Windows

Window = Annotated[int, Field(ge=2)]
Rotation = Annotated[int, Field(ge=0, lt=20)]  # shifts the cycle below by half stretches

# Of every ten stretches, seven train (0), one validates (1) and two test (2). Spreading them out lets
# every split see every part of a trend.
CYCLE = np.array([0, 0, 2, 0, 0, 1, 0, 2, 0, 0])
WINDOWS_PER_STRETCH = 4
MIN_SCORED, MAX_SCORED, MAX_SCORED_VALUES = 256, 20_000, 16_000_000


class SeriesData(Dataset):
    """Rows in time order. Each belongs to a stretch and to one split, and no window leaves its split."""

    def __init__(
        self, sequences: Sequence[NDArray], names: Sequence[str], window: int, holdout: bool, split: int
    ) -> None:
        self.window, self.names = window, list(names)
        self.rows = np.concatenate(sequences, dtype=np.float64)
        self.sequence = np.repeat(np.arange(len(sequences)), [len(rows) for rows in sequences])
        if len(sequences) >= len(CYCLE):  # enough independent sequences to deal them out whole
            self.stretch = self.sequence + split
        else:
            length = WINDOWS_PER_STRETCH * window
            self.stretch = (np.arange(len(self.rows)) + split * length // 2) // length
        self.assign(CYCLE[self.stretch % len(CYCLE)] if holdout else np.zeros_like(self.stretch))

        if holdout and (self.split["validation"] < window // 2 or len(self.stretches("test")) < 2):
            needed = len(CYCLE) * WINDOWS_PER_STRETCH * window
            raise UserError(
                f"{len(self.rows):,} rows are too few to hold data out at data.window={window}: about {needed:,} "
                "are needed. Use a shorter window, or data.holdout=0 to train on everything."
            )

    def assign(self, role: NDArray) -> None:
        """Make the windows, given each row's split (0, 1 or 2)."""
        run = np.cumsum(np.r_[0, (np.diff(role) != 0) | (np.diff(self.sequence) != 0)])
        starts = np.flatnonzero(run[: max(len(run) - self.window + 1, 0)] == run[self.window - 1 :])
        self.starts = {name: starts[role[starts] == index] for index, name in enumerate(SPLITS)}
        self.split = {name: len(starts) for name, starts in self.starts.items()}
        if self.split["train"] < 2:
            raise UserError(f"The data has no run of more than data.window={self.window} rows to train on.")
        self.is_train = role == 0
        train = self.rows[self.is_train]
        self.mean, self.deviation = train.mean(0), np.where(np.ptp(train, 0) > 0, train.std(0), 1)
        self.spec = SeriesSpec(self.window, tuple(map(_column, self.names, train.T)))
        self.hash = digest(self.rows, self.window, self.names, *(s.astype(np.int64) for s in self.starts.values()))

    @property
    def sample_count(self) -> int:
        """As many samples are scored as there are training windows, up to a bound on their memory."""
        fitting = max(MAX_SCORED_VALUES // (self.window * self.spec.features), MIN_SCORED)
        return min(self.split["train"], MAX_SCORED, fitting)

    def scored_starts(self, split: Split, limit: int | None = None) -> NDArray:
        return some(self.starts[split], min(limit or self.sample_count, self.sample_count))

    def at(self, starts: NDArray) -> NDArray:
        """The windows that begin at these rows: (N, T, D), in real units."""
        return self.rows[starts[:, None] + np.arange(self.window)]

    def windows(self, split: Split, limit: int | None = None) -> NDArray:
        """The split's windows in time order, or a fixed choice of them if there are more than are scored."""
        return self.at(self.scored_starts(split, limit))

    def standardised(self, windows: NDArray) -> NDArray:
        return ((windows - self.mean) / self.deviation).astype(np.float32)

    def unit(self, windows: NDArray) -> NDArray:
        """The [0, 1] scale in which the published scores are taken."""
        low, high = np.array([(column.low, column.high) for column in self.spec.columns]).T
        return ((windows - low) / np.where(high > low, high - low, 1)).astype(np.float32)

    def stretches(self, split: Split) -> NDArray:
        return np.unique(self.stretch[self.starts[split]])

    def train(self, device: torch.device) -> Windows:
        starts = (np.cumsum(self.is_train) - 1)[self.starts["train"]]
        rows = self.rows[self.is_train]
        return Windows(torch.as_tensor(rows, device=device), torch.as_tensor(starts, device=device), self.window)

    def describe(self) -> dict[str, str]:
        return {
            "rows": f"{len(self.rows):,}",
            "features": f"{self.spec.features}: {', '.join(column.name for column in self.spec.columns)}",
            "windows": f"of {self.window} steps: " + ", ".join(f"{n:,} {name}" for name, n in self.split.items()),
        }


SeriesTrial = Trial[SeriesData, NDArray]  # samples are (N, T, D), in real units


def _column(name: str, values: NDArray) -> Column:
    """Samples keep the data's decimals, or as many as resolve a ten-millionth of its range."""
    low, high = float(values.min()), float(values.max())
    finest = max(7 - math.floor(math.log10(high - low or 1.0)), 1)
    decimals = next((d for d in range(finest) if np.array_equal(values.round(d), values)), finest)
    return Column(name, low, high, decimals)


class Sines(SeriesData):
    """Independent sine waves. `code` is what TimeGAN's and GT-GAN's code draws; `paper` is what they describe."""

    def __init__(
        self,
        recipe: Literal["code", "paper"],
        sequences: Annotated[int, Field(ge=200)],
        features: PositiveInt,
        seed: NonNegativeInt,
        window: Window,
        holdout: bool,
        split: Rotation,
    ) -> None:
        frequency, phase = np.random.default_rng(seed).random((2, sequences, 1, features))
        t = np.arange(window)[:, None]
        if recipe == "code":
            waves = (np.sin(0.1 * frequency * t + 0.1 * phase) + 1) / 2
        else:
            waves = np.sin(2 * np.pi * frequency * t + np.pi * (2 * phase - 1))
        names = [f"wave_{index}" for index in range(features)]
        # Rounding gives the same hash whichever library computed the sine.
        super().__init__(list(waves.round(6)), names, window, holdout, split)
        self.recipe = recipe

    def unit(self, windows: NDArray) -> NDArray:
        """The published code scores its sines as they are, in [0.5, 1]."""
        return windows.astype(np.float32) if self.recipe == "code" else super().unit(windows)


class Goog(SeriesData):
    """The daily share prices that matplotlib ships."""

    def __init__(self, window: Window, holdout: bool, split: Rotation) -> None:
        from matplotlib import cbook

        with np.load(cbook.get_sample_data("goog.npz", asfileobj=False)) as archive:
            table = archive["price_data"]
        names = [name for name in table.dtype.names if name != "date"]
        super().__init__([np.column_stack([table[name] for name in names])], names, window, holdout, split)


class PublicSeries(SeriesData):
    """A published CSV file, oldest row first. Every column but `date` is a feature."""

    def __init__(self, file: PublicFile, window: Window, holdout: bool, split: Rotation) -> None:
        with file.fetch().open(encoding="utf-8") as lines:
            names = {index: name for index, name in enumerate(next(csv.reader(lines))) if name != "date"}
            rows = np.loadtxt(lines, delimiter=",", quotechar='"', usecols=list(names))
        super().__init__([rows], list(names.values()), window, holdout, split)
