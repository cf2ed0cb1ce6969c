"""A recurrent stack with a linear head at every step."""

from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.nn.gru import GRU
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise


def plain(cell: Cell) -> Cell:
    """For a network whose input has no gaps."""
    return "gru" if cell in GAP_CELLS else cell


class Recurrent(nn.Module):
    """(B, T, inputs) to (B, T, outputs)."""

    def __init__(self, cell: Cell, inputs: int, hidden: int, layers: int, outputs: int) -> None:
        super().__init__()
        self.stack: nn.Module
        if cell in GAP_CELLS:
            self.stack = Stepwise(cell, inputs, hidden, layers)
        else:
            self.stack = (
                GRU(inputs, hidden, layers) if cell == "gru" else nn.LSTM(inputs, hidden, layers, batch_first=True)
            )
        self.head = nn.Linear(hidden, outputs)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.stack(x)[0].contiguous())


class BothWays(nn.Module):
    """One stack reads forwards and one backwards: (B, T, inputs) to (B, T, 2·hidden)."""

    def __init__(self, cell: Cell, inputs: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (Recurrent(cell, inputs, hidden, layers, 1).stack for _ in range(2))

    @override
    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([self.forwards(x)[0], self.backwards(x.flip(1))[0].flip(1)], 2)
