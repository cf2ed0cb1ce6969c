"""The backbone of `mixergan` and `flow`, so that adversarial and denoising training are compared like for like."""

from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.nn.fast.products import Linear, product


class Block(nn.Module):
    """A residual linear map across time, then a residual MLP across channels. Tensors are (T, B, width)."""

    def __init__(self, window: int, width: int, norm: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False) if norm else nn.Identity()
        self.across_time = nn.Parameter(0.3 * torch.randn(window, window) / window**0.5)
        self.across_channels = nn.Sequential(self.norm, Linear(width, width), nn.SiLU(), Linear(width, width))

    @override
    def forward(self, h: Tensor) -> Tensor:
        h = product(self.across_time, self.norm(h).flatten(1), plus=h.flatten(1)).view_as(h)
        return h + self.across_channels(h)


class Mixer(nn.Module):
    """Flattened windows, each (B, T·D), to `outputs` numbers at each step, (B, T, outputs)."""

    def __init__(self, window: int, inputs: int, width: int, blocks: int, outputs: int, norm: bool = False) -> None:
        super().__init__()
        self.embed, self.position = Linear(inputs, width), nn.Parameter(0.02 * torch.randn(window, 1, width))
        self.blocks = nn.Sequential(*(Block(window, width, norm) for _ in range(blocks)))
        self.head = Linear(width, outputs)

    def silenced(self) -> Mixer:
        """So that the model starts as the Gaussian."""
        for weight in self.head.parameters():
            nn.init.zeros_(weight)
        return self

    @override
    def forward(self, *windows: Tensor, condition: Tensor | float = 0.0) -> Tensor:
        steps = torch.cat([x.reshape(len(x), len(self.position), -1).transpose(0, 1) for x in windows], 2)
        return self.head(self.blocks(self.embed(steps) + self.position + condition)).transpose(0, 1)
