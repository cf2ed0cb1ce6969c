"""What a series model is given: the data's shape, and its training windows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.sources.timelines import Layout


@dataclass(frozen=True)
class Column:
    """A feature, as seen in the training rows."""

    name: str
    low: float
    high: float
    decimals: int
    codes: tuple[float, ...] = ()  # all its values, if they are few

    def conform(self, values: NDArray, clip: bool) -> NDArray:
        if self.codes:
            codes = np.array(self.codes)
            return codes[np.searchsorted((codes[1:] + codes[:-1]) / 2, values)]
        rounded = values.round(self.decimals)
        return rounded.clip(self.low, self.high) if clip else rounded


@dataclass(frozen=True)
class SeriesSpec:
    window: int
    columns: tuple[Column, ...]
    gaps: bool = False  # the training windows hold NaN
    labels: tuple[str, ...] = ()
    label_shares: tuple[float, ...] = ()
    layout: Layout = field(default_factory=Layout)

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


class Labelled(NamedTuple):
    x: Tensor  # (B, T, D)
    label: Tensor  # (B,)


@dataclass(frozen=True)
class Windows:
    """Windows as views of the rows, so that overlap costs no memory."""

    rows: Tensor  # (R, D)
    starts: Tensor  # (N,)
    length: int
    labels: Tensor  # (N,); all 0 if the data has none
    outline: Tensor | None = None  # (K, D) quantiles that give away no record of a user's data, to fit a scaler on
    records: Tensor | None = None  # (R,), with an outline: the record that each row belongs to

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

    def chunks(self, size: int = 1024) -> Iterator[Tensor]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def at_most(self, values: int) -> Windows:
        """Evenly spread ones. Windows that overlap tell nearly the same."""
        stride = -(-len(self) * self.length * self.rows.shape[1] // values)
        return replace(self, starts=self.starts[::stride], labels=self.labels[::stride])

    def over(self, rows: Tensor) -> Windows:
        return replace(self, rows=rows)
