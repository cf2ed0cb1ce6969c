"""Recurrent stacks. They are batch first, and start from a zero state."""

from collections.abc import Callable
from contextvars import ContextVar
from itertools import batched
from typing import Any, override

import torch
from torch import Tensor, nn

from stgan_bench.nn.fast.gru import Scan
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise

UNDER_PENALTY = ContextVar("under_penalty", default=False)


def gru_layer(x: Tensor, w_in: Tensor, w_hidden: Tensor, b_in: Tensor, b_hidden: Tensor) -> Tensor:
    """G independent GRUs, from (T, G, inputs, B) to (T, G, H, B). The weights are `nn.GRU`'s four, with G in front."""
    h, states = x.new_zeros(*w_hidden.shape[::2], x.shape[3]), []
    for from_x in w_in @ x + b_in[..., None]:
        (x_r, x_z, x_n), (h_r, h_z, h_n) = from_x.chunk(3, 1), (w_hidden @ h + b_hidden[..., None]).chunk(3, 1)
        r, z = (x_r + h_r).sigmoid(), (x_z + h_z).sigmoid()
        h = (1 - z) * (x_n + r * h_n).tanh() + z * h
        states.append(h)
    return torch.stack(states)


def gru_scan(x: Tensor, *weights: Tensor) -> Tensor:
    return gru_layer(x, *weights) if UNDER_PENALTY.get() else Scan.apply(gru_layer, x, *weights)


def _by_torch(forward: Callable[[Tensor], Any], x: Tensor) -> tuple[Tensor, None]:
    """cuDNN's recurrent kernels have no second derivative."""
    cudnn: Any = torch.backends.cudnn
    enabled, cudnn.enabled = cudnn.enabled, cudnn.enabled and not UNDER_PENALTY.get()
    try:
        return forward(x)[0], None
    finally:
        cudnn.enabled = enabled


class GRU(nn.GRU):
    def __init__(self, inputs: int, hidden: int, layers: int) -> None:
        super().__init__(inputs, hidden, layers, batch_first=True)

    @override
    def forward(self, x: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        if x.is_cuda:
            return _by_torch(super().forward, x)
        x = x.permute(1, 2, 0).contiguous().unsqueeze(1)
        for weights in self.all_weights:
            x = gru_scan(x, *(weight.unsqueeze(0) for weight in weights))
        return x.squeeze(1).permute(2, 0, 1), None


class TwoWayGRU(nn.GRU):
    """Each layer reads both directions of the one below: (B, T, inputs) to (B, T, 2·hidden)."""

    def __init__(self, inputs: int, hidden: int, layers: int) -> None:
        super().__init__(inputs, hidden, layers, batch_first=True, bidirectional=True)

    @override
    def forward(self, x: Tensor) -> Tensor:  # type: ignore[override]
        if x.is_cuda:
            return _by_torch(super().forward, x)[0]
        x = x.permute(1, 2, 0)
        for directions in batched(self.all_weights, 2, strict=True):
            weights = (torch.stack(pair) for pair in zip(*directions, strict=True))
            forwards, backwards = gru_scan(torch.stack([x, x.flip(0)], 1), *weights).unbind(1)
            x = torch.cat([forwards, backwards.flip(0)], 1)
        return x.permute(2, 0, 1).contiguous()


class LSTM(nn.LSTM):
    def __init__(self, inputs: int, hidden: int, layers: int) -> None:
        super().__init__(inputs, hidden, layers, batch_first=True)

    @override
    def forward(self, x: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return _by_torch(super().forward, x)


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
            self.stack = (GRU if cell == "gru" else LSTM)(inputs, hidden, layers)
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
