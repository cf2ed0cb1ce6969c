"""ASTGCN: Guo, Lin, Feng, Song and Wan, "Attention Based Spatial-Temporal Graph Convolutional Networks for Traffic Flow
Forecasting", AAAI 2019.

As in the authors' code, there is the recent branch alone. Departure: the square of the Laplacian is the matrix product,
where theirs is taken entry by entry.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.nn.graph import chebyshev
from stgan_bench.tasks.demand.models.base import Point, PointModel, dense_graph
from stgan_bench.tasks.demand.timeline import Spec


class Settings(Point):
    channels: PositiveInt
    blocks: PositiveInt


class Attention(nn.Module):
    """Among the second axis of (B, items, others, channels): softmax down the columns of V·σ(M + B)."""

    def __init__(self, items: int, others: int, channels: int) -> None:
        super().__init__()
        shapes = (others,), (channels, others), (channels,), (items, items), (items, items)
        self.weights = nn.ParameterList(torch.randn(shape) / shape[0] ** 0.5 for shape in shapes)

    @override
    def forward(self, x: Tensor) -> Tensor:
        over_others, back, over_channels, bias, mixing = self.weights
        scores = (over_others @ x) @ back @ (x @ over_channels).mT
        return (mixing @ (scores + bias).sigmoid()).softmax(1)


class Block(nn.Module):
    """On (B, N, T, channels)."""

    def __init__(self, nodes: int, steps: int, inputs: int, channels: int) -> None:
        super().__init__()
        self.over_time, self.over_nodes = Attention(steps, nodes, inputs), Attention(nodes, steps, inputs)
        self.spatial, self.temporal = nn.Linear(3 * inputs, channels, bias=False), nn.Linear(3 * channels, channels)
        self.residual, self.norm = nn.Linear(inputs, channels), nn.LayerNorm(channels)

    @override
    def forward(self, x: Tensor, supports: Tensor) -> Tensor:
        attended = torch.einsum("bntc,btu->bnuc", x, self.over_time(x.transpose(1, 2)))
        weights = self.over_nodes(attended)
        terms = [((support * weights).mT @ x.flatten(2)).view_as(x) for support in supports]
        h = F.pad(self.spatial(torch.cat(terms, 3)).relu(), (0, 0, 1, 1))
        return self.norm(
            (self.temporal(torch.cat([h[:, :, :-2], h[:, :, 1:-1], h[:, :, 2:]], 3)) + self.residual(x)).relu()
        )


class ASTGCN(PointModel[Settings]):
    supports: Tensor

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        sizes = [1, *[settings.channels] * (settings.blocks - 1)]
        self.register_buffer("supports", chebyshev(dense_graph(spec), normalise=False), persistent=False)
        self.blocks = nn.ModuleList(Block(spec.places, self.history, size, settings.channels) for size in sizes)
        self.head = nn.Linear(self.history * settings.channels, spec.horizon)

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> Tensor:
        h = x.mT[..., None].contiguous()
        for block in self.blocks:
            h = block(h, self.supports)
        return self.head(h.flatten(2)).mT
