"""What a series model is given: the data's shape, and its training windows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


@dataclass(frozen=True)
class Column:
    """A feature, as seen in the training rows."""

    name: str
    low: float
    high: float
    decimals: int


@dataclass(frozen=True)
class SeriesSpec:
    window: int
    columns: tuple[Column, ...]

    @property
    def features(self) -> int:
        return len(self.columns)

    def conform(self, windows: NDArray) -> NDArray:
        """Within the observed range, and with the data's decimals."""
        low, high, decimals = np.array([(c.low, c.high, c.decimals) for c in self.columns]).T
        return (np.rint(windows * 10**decimals) / 10**decimals).clip(low, high)


@dataclass(frozen=True)
class Windows:
    """Windows as views of the rows, so that overlap costs no memory."""

    rows: Tensor  # (R, D)
    starts: Tensor  # (N,)
    length: int

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: Tensor | slice) -> Tensor:
        """(B, T, D)."""
        return self.rows.unfold(0, self.length, 1).mT.index_select(0, self.starts[index])

    def draw(self, size: int) -> Tensor:
        return self[torch.randint(len(self), (size,), device=self.rows.device)]

    def chunks(self, size: int = 1024) -> Iterator[Tensor]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def over(self, rows: Tensor) -> "Windows":
        return replace(self, rows=rows)
