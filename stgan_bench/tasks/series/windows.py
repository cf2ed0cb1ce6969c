"""What a series model is given: the data's shape, and its training windows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.sources.timelines import Layout
from stgan_bench.tasks.series.column import Column
from stgan_bench.tasks.series.dates import Dates
from stgan_bench.tasks.series.encoding import Encoding


@dataclass(frozen=True)
class SeriesSpec:
    window: int
    columns: tuple[Column, ...]
    gaps: bool = False  # the training windows hold NaN
    labels: tuple[str, ...] = ()
    label_shares: tuple[float, ...] = ()
    layout: Layout = field(default_factory=Layout)
    time_column: str = ""  # of an export whose sequences have times of their own
    dates: Dates | None = None
    memory: int = 0  # over so many steps the data shows how a series goes on; 0 if it has only single windows
    encoding: Encoding | None = None  # between the table and the model, unless that reads the columns as they are
    gaps_may_be_filled: bool = False  # for a model that takes none
    whole_days: bool = False  # each window is one, from midnight

    @property
    def encoded(self) -> SeriesSpec:
        """As a model sees it."""
        if not self.encoding:
            return self
        return replace(self, columns=self.encoding.channels, gaps=self.encoding.gaps, encoding=None)

    @property
    def features(self) -> int:
        return len(self.columns)

    @property
    def bounds(self) -> NDArray:
        """(2, D)."""
        return np.array([(column.low, column.high) for column in self.columns]).T

    def conform(self, windows: NDArray, clip: bool = True) -> NDArray:
        """With the data's decimals or codes, and within its range."""
        by_feature = np.moveaxis(windows, -1, 0).copy()
        return np.stack([c.conform(values, clip) for c, values in zip(self.columns, by_feature, strict=True)], -1)


class Conditions(NamedTuple):
    """What a sample is asked to be. A model that cannot tell is not asked, except for labels when it is scored."""

    labels: Tensor | None = None  # (n,)
    times: Tensor | None = None  # in steps, from 0 to T − 1
    starts: Tensor | None = None  # (n,): the date of each one's first step, in seconds
    known: Tensor | None = None  # (n, T, D): the values that it is to have, and NaN elsewhere
    originals: Tensor | None = None  # (n,): the training window that each is to be a variant of


class Labelled(NamedTuple):
    x: Tensor  # (B, T, D)
    label: Tensor  # (B,)


class Dated(NamedTuple):
    x: Tensor
    start: Tensor  # (B,), in seconds


@dataclass(frozen=True)
class Windows:
    """Windows as views of the rows, so that overlap costs no memory."""

    rows: Tensor  # (R, D)
    starts: Tensor  # (N,)
    length: int
    labels: Tensor  # (N,); all 0 if the data has none
    outline: Tensor | None = None  # (K, D) quantiles that give away no record of a user's data, to fit a scaler on
    records: Tensor | None = None  # (R,), with an outline: the record that each row belongs to
    times: Tensor | None = None  # (R,), where the spec has dates
    places: Tensor | None = None  # (R,), where it has a memory: steps on one line, with sequences that far apart

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: Tensor | slice) -> Tensor:
        """(B, T, D)."""
        return self.rows.unfold(0, self.length, 1).mT.index_select(0, self.starts[index])

    def draw(self, size: int) -> Tensor:
        return self.draw_labelled(size).x

    def draw_labelled(self, size: int) -> Labelled:
        index = torch.randint(len(self), (size,), device=self.rows.device)
        return Labelled(self[index], self.labels[index])

    def draw_dated(self, size: int) -> Dated:
        index = torch.randint(len(self), (size,), device=self.rows.device)
        return Dated(self[index], index if self.times is None else self.times[self.starts[index]])

    def chunks(self, size: int = 1024) -> Iterator[Tensor]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def at_most(self, values: int) -> Windows:
        """Evenly spread ones. Windows that overlap tell nearly the same."""
        stride = -(-len(self) * self.length * self.rows.shape[1] // values)
        return replace(self, starts=self.starts[::stride], labels=self.labels[::stride])

    def over(self, rows: Tensor) -> Windows:
        return replace(self, rows=rows)

    def apart(self, windows: Tensor) -> Windows:
        """With these values, (N, T, D), which do not overlap."""
        rows, starts = windows.flatten(0, 1), self.length * torch.arange(len(self), device=windows.device)
        times = None if self.times is None else self.times.unfold(0, self.length, 1)[self.starts].flatten()
        return Windows(rows, starts, self.length, self.labels, times=times)
