"""Convolutional LSTMs over sequences of maps. Tensors are (T, B, H, W, channels), which a CPU convolves fastest."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import override

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from stgan_bench.nn.lstm import lstm_update


def on_maps(layer: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """A 2-D layer on (..., H, W, channels)."""
    return layer(x.flatten(0, -4).permute(0, 3, 1, 2)).permute(0, 2, 3, 1).unflatten(0, x.shape[:-3])


class ConvLSTM(nn.Module):
    """One 3×3 convolution of [x, h] gives the gates. The share of x is taken for all steps at once."""

    def __init__(self, inputs: int, filters: int) -> None:
        super().__init__()
        self.on_input = nn.Conv2d(inputs, 4 * filters, 3, padding=1)
        self.on_state = nn.Conv2d(filters, 4 * filters, 3, padding=1, bias=False)

    @override
    def forward(self, x: Tensor) -> Tensor:
        states: list[Tensor] = []
        c = x.new_zeros(())
        for gates in on_maps(self.on_input, x):
            gates = gates + on_maps(self.on_state, states[-1]) if states else gates
            # A few channels in a row are too short a run to vectorise, so each gate becomes one block.
            h, c = lstm_update(gates.unflatten(-1, (4, -1)).movedim(-2, 0).flatten(0, 1), c, dim=0)
            states.append(h)
        return torch.stack(states)


class ConvLSTMStack(nn.Module):
    """ConvLSTMs with batch norm between them, then a 3×3×3 convolution over time and space."""

    def __init__(self, inputs: int, filters: Sequence[int], outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.layers = nn.ModuleList(ConvLSTM(*sizes) for sizes in pairwise([inputs, *filters]))
        self.norms = nn.ModuleList(nn.BatchNorm2d(size) for size in filters[:-1])
        self.convolution, self.stride = nn.Conv2d(3 * filters[-1], outputs, 3, padding=1), stride

    @override
    def forward(self, x: Tensor) -> Tensor:
        for layer, norm in zip(self.layers, self.norms, strict=False):
            x = on_maps(norm, layer(x))
        x = self.layers[-1](x)
        if len(x) == 1:  # its neighbours in time are padding
            weight, bias = self.convolution.weight.chunk(3, 1)[1], self.convolution.bias
            return on_maps(partial(F.conv2d, weight=weight, bias=bias, padding=1), x)
        # Three neighbouring steps side by side make it a 2-D convolution, which is far faster than torch's 3-D one.
        padded = F.pad(x, (0, 0) * 4 + (1, 1))
        return on_maps(self.convolution, torch.cat([padded[lag : lag + len(x) : self.stride] for lag in range(3)], -1))
