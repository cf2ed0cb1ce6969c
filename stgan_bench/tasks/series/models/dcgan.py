"""DCGAN's two networks (Radford et al., 2016) in one dimension. Each convolution doubles or halves the length."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import override

import torch.nn.functional as F
from torch import Tensor, nn

from stgan_bench.nn.mlp import LEAKY


class Upsampler(nn.Sequential):
    """(B, noise) to (B, T, D), through layers of these widths."""

    def __init__(
        self, noise: int, widths: Sequence[int], window: int, features: int, activation: Callable[[], nn.Module]
    ) -> None:
        shortest = -(-window // 2 ** len(widths))
        super().__init__(nn.Linear(noise, widths[0] * shortest), nn.Unflatten(1, (widths[0], shortest)))
        for inputs, outputs in pairwise([*widths, features]):
            self.extend([nn.BatchNorm1d(inputs), activation(), nn.ConvTranspose1d(inputs, outputs, 4, 2, 1)])
        self.window = window

    @override
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input)[..., : self.window].mT


class Downsampler(nn.Sequential):
    """(B, T, D) to (B, outputs). Its first layer has no batch norm."""

    def __init__(self, features: int, widths: Sequence[int], window: int, outputs: int, norm: bool) -> None:
        super().__init__()
        for depth, sizes in enumerate(pairwise([features, *widths])):
            normed = [nn.BatchNorm1d(sizes[1], track_running_stats=False)] * bool(norm and depth)
            self.extend([nn.Conv1d(*sizes, 4, 2, 1), *normed, LEAKY()])
        self.spare = -window % 2 ** len(widths)
        self.extend([nn.Flatten(), nn.Linear(widths[-1] * (window + self.spare) // 2 ** len(widths), outputs)])

    @override
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(F.pad(input.mT, (0, self.spare)))
