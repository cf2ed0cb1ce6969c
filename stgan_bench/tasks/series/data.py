"""Series cut into windows and split."""

import copy
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from stgan_bench.contracts import SPLITS, Dataset, Fraction, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.nn.gaps import interpolated
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.windows import Column, Layout, SeriesSpec, Windows

# Of every ten stretches, seven train (0), one validates (1) and two test (2). Spreading them out lets
# every split see every part of a trend.
CYCLE = np.array([0, 0, 2, 0, 0, 1, 0, 2, 0, 0])
WINDOWS_PER_STRETCH, USUAL_WINDOW, MAX_CODES = 4, 24, 32
MIN_SCORED, MAX_SCORED, MAX_SCORED_VALUES = 256, 20_000, 16_000_000
MAX_FEATURES, MAX_WINDOW_VALUES = 1000, 250_000
MIN_HELD_OUT = 4  # windows in any split
DROP_SEED = 56789  # GT-GAN's


class Cutting(BaseModel):
    window: Annotated[int, Field(ge=2)] | None = None  # by default 24, or the sequences' own length
    holdout: bool = True
    split: Annotated[int, Field(ge=0, lt=20)] = 0  # shifts the cycle by half stretches
    drop: Fraction = 0.0  # the share of time steps hidden from the model
    gaps: Literal["keep", "skip"] = "keep"  # windows in which values are really missing


class SeriesData(Dataset):
    """Rows in time order. Each belongs to a stretch and to one split, and no window leaves its split.

    `rows` is the truth, with NaN where there is none. `seen` is what a model may know of it.
    """

    def __init__(
        self,
        sequences: Sequence[NDArray],
        names: Sequence[str],
        cutting: Cutting,
        labels: NDArray | None = None,
        layout: Layout | None = None,
        independent: bool = True,
    ) -> None:
        """`labels` has one for each sequence. Sequences that are not `independent` are pieces of one series."""
        self.cutting, self.names, self.layout = cutting, list(names), layout or Layout()
        self.window = window = cutting.window or USUAL_WINDOW
        if len(names) > MAX_FEATURES or window * len(names) > MAX_WINDOW_VALUES:
            raise UserError(
                f"{len(names):,} features in windows of {window:,} are past the limits: {MAX_FEATURES:,} features, and "
                f"{MAX_WINDOW_VALUES:,} values in a window."
            )
        lengths = np.array([len(rows) for rows in sequences])
        self.rows = np.concatenate(sequences, dtype=np.float64)
        self.sequence = np.repeat(np.arange(len(lengths)), lengths)
        self.label_names, self.label = np.unique([] if labels is None else labels, return_inverse=True)
        self.seen = _dropped(self.rows, lengths, window, cutting.drop)
        if independent and (lengths >= window).sum() >= len(CYCLE):  # enough to deal them out whole
            place = np.argsort(np.lexsort([*([] if labels is None else [self.label]), lengths < window]))
            self.stretch = place[self.sequence] + cutting.split
        else:
            length = WINDOWS_PER_STRETCH * window
            self.stretch = (np.arange(len(self.rows)) + cutting.split * length // 2) // length
        self.assign(CYCLE[self.stretch % len(CYCLE)] * cutting.holdout)

        if cutting.holdout and min(self.split.values()) < MIN_HELD_OUT:
            raise UserError(
                f"{len(self.rows):,} rows are too few to hold data out at data.window={window}: about "
                f"{len(CYCLE) * WINDOWS_PER_STRETCH * window:,} in a row are needed, or "
                f"{len(CYCLE) * MIN_HELD_OUT} sequences of one window. "
                "Use a shorter window, or data.holdout=0 to train on everything."
            )

    def assign(self, role: NDArray) -> None:
        """Make the windows, given each row's split (0, 1 or 2)."""
        window, missing = self.window, np.isnan(self.rows)
        run = np.cumsum(np.r_[0, (np.diff(role) != 0) | (np.diff(self.sequence) != 0)])
        starts = np.flatnonzero(run[: max(len(run) - window + 1, 0)] == run[window - 1 :])
        absent = np.r_[0, missing.sum(1).cumsum()]
        allowed = 0 if self.cutting.gaps == "skip" else window * len(self.names) - 1
        starts = starts[absent[starts + window] - absent[starts] <= allowed]
        self.has_gaps = bool((absent[starts + window] > absent[starts]).any())
        self.starts = {name: starts[role[starts] == index] for index, name in enumerate(SPLITS)}
        self.split = {name: len(starts) for name, starts in self.starts.items()}
        if self.split["train"] < MIN_HELD_OUT:
            raise UserError(
                f"There are {self.split['train']} training windows of {window} steps, and at least {MIN_HELD_OUT} "
                f"are needed. The longest sequence has {np.bincount(self.sequence).max():,} rows: lower data.window."
            )

        edges = np.zeros(len(role) + 1, int)
        edges[self.starts["train"]] += 1
        edges[self.starts["train"] + window] -= 1
        self.is_train = edges.cumsum()[:-1] > 0
        self._measure()
        columns = tuple(map(_column, self.names, self.seen[self.is_train].T, strict=True))
        labels, counts = tuple(map(str, self.label_names)), np.bincount(self.labels_at(self.starts["train"]))
        shares = np.pad(counts, (0, max(len(labels) - len(counts), 0)))[: len(labels)] / self.split["train"]
        gaps = self.has_gaps or self.cutting.drop > 0
        self.spec = SeriesSpec(window, columns, gaps, labels, tuple(shares.tolist()), self.layout)
        places = (part.astype(np.int64) for part in (self.label, *self.starts.values()))
        self.values_hash = digest(np.nan_to_num(self.rows), np.isnan(self.seen), window, self.names, *places)

    def _measure(self) -> None:
        train = self.rows[self.is_train]
        if (empty := np.isnan(self.seen[self.is_train]).all(0)).any():
            raise UserError(
                f"'{self.names[empty.argmax()]}' has no value in the training rows. Leave it out with data.features=."
            )
        self.mean = np.nanmean(train, 0)
        self.deviation = np.where(np.nanmax(train, 0) > np.nanmin(train, 0), np.nanstd(train, 0), 1)

    @cached_property
    def _as_seen(self) -> SeriesData:
        view = copy.copy(self)
        view.rows, view.has_gaps = self.seen, True
        view._measure()
        return view

    def for_scoring(self, split: Split) -> SeriesData:
        """Validation chooses the weights, so it too may know only what the model sees."""
        return self._as_seen if split == "validation" and self.cutting.drop else self

    @property
    def sample_count(self) -> int:
        """As many samples are scored as there are training windows, up to a bound on their memory."""
        fitting = max(MAX_SCORED_VALUES // (self.window * self.spec.features), MIN_SCORED)
        return min(self.split["train"], MAX_SCORED, fitting)

    def scored_starts(self, split: Split, limit: int | None = None) -> NDArray:
        return some(self.starts[split], min(limit or self.sample_count, self.sample_count))

    def cut(self, rows: NDArray, starts: NDArray) -> NDArray:
        return rows[starts[:, None] + np.arange(self.window)]

    def _filled(self, windows: NDArray) -> NDArray:
        parts = torch.as_tensor(windows).split(max(2**20 // windows[:1].size, 1))
        return torch.cat([interpolated(part, torch.as_tensor(self.mean)) for part in parts]).numpy()

    def at(self, starts: NDArray) -> NDArray:
        """The windows that begin at these rows: (N, T, D), in real units, with straight lines across any gaps."""
        return self._filled(self.cut(self.rows, starts)) if self.has_gaps else self.cut(self.rows, starts)

    def as_observed(self, samples: NDArray) -> NDArray:
        """Where the truth has gaps, samples get the gaps of training windows, and the same lines across them."""
        if not self.has_gaps:
            return samples
        starts = np.resize(self.scored_starts("train", len(samples)), len(samples))
        return self._filled(np.where(np.isnan(self.cut(self.rows, starts)), np.nan, samples))

    def windows(self, split: Split, limit: int | None = None) -> NDArray:
        """The split's windows in time order, or a fixed choice of them if there are more than are scored."""
        return self.at(self.scored_starts(split, limit))

    def labels_at(self, starts: NDArray) -> NDArray:
        return self.label[self.sequence[starts]] if len(self.label) else np.zeros(len(starts), np.int64)

    def standardised(self, windows: NDArray) -> NDArray:
        return ((windows - self.mean) / self.deviation).astype(np.float32)

    def unit(self, windows: NDArray) -> NDArray:
        """The [0, 1] scale in which the published scores are taken."""
        low, high = np.array([(column.low, column.high) for column in self.spec.columns]).T
        return ((windows - low) / np.where(high > low, high - low, 1)).astype(np.float32)

    @override
    def train(self, device: torch.device) -> Windows:
        parts = (
            self.seen[self.is_train],
            (np.cumsum(self.is_train) - 1)[self.starts["train"]],
            self.labels_at(self.starts["train"]),
        )
        rows, starts, labels = (torch.as_tensor(part, device=device) for part in parts)
        return Windows(rows, starts, self.window, labels)

    @override
    def describe(self) -> dict[str, str]:
        missing, names = np.isnan(self.rows), self.names if len(self.names) <= 40 else [*self.names[:40], "…"]
        facts = {"rows": f"{len(self.rows):,}", "features": f"{len(self.names)}: {', '.join(names)}"}
        if missing.any():
            worst = f"{self.names[missing.sum(0).argmax()]} lacks {missing.mean(0).max():.1%}"
            facts["gaps"] = f"{missing.mean():.1%} of the values, in {missing.any(1).sum():,} rows; {worst}"
        if self.cutting.drop:
            facts["dropped"] = f"{self.cutting.drop:.0%} of the time steps are hidden from the model"
        if self.spec.labels:
            facts["labels"] = ", ".join(self.spec.labels)
        return facts | {
            "windows": f"of {self.window} steps: " + ", ".join(f"{n:,} {name}" for name, n in self.split.items())
        }


type SeriesTrial = Trial[SeriesData, NDArray]  # samples are (N, T, D), in real units


def _dropped(rows: NDArray, lengths: NDArray, window: int, share: float) -> NDArray:
    """As GT-GAN does: whole steps go, so many from each sequence of one window, or from all the rows of a long one."""
    if not share:
        return rows
    seen, random = rows.copy(), torch.Generator().manual_seed(DROP_SEED)
    for part in seen.reshape(len(lengths) if (lengths == window).all() else 1, -1, rows.shape[1]):
        part[torch.randperm(len(part), generator=random)[: int(share * len(part))].numpy()] = np.nan
    return seen


def _column(name: str, values: NDArray) -> Column:
    """Samples keep the data's decimals, or as many as resolve a ten-millionth of its range."""
    given = values[~np.isnan(values)]
    distinct = np.unique(given)
    low, high = float(distinct[0]), float(distinct[-1])
    finest = max(7 - math.floor(math.log10(high - low or 1.0)), 1)
    decimals = next((d for d in range(finest) if np.array_equal(distinct.round(d), distinct)), finest)
    are_codes = len(distinct) <= min(MAX_CODES, len(given) // 10)
    return Column(name, low, high, decimals, tuple(distinct.tolist()) if are_codes else ())
