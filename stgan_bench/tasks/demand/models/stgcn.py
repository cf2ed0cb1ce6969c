"""STGCN: Yu, Yin and Zhu, "Spatio-Temporal Graph Convolutional Networks", IJCAI 2018.

Departures from the authors' code: Adam with a cosine schedule in place of RMSProp with steps. A history of fewer than
nine steps is extended by its first value.
"""

from typing import override

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.nn.graph import chebyshev, spread
from stgan_bench.tasks.demand.models.base import Point, PointModel, dense_graph
from stgan_bench.tasks.demand.timeline import History, Spec

KERNEL = 3


class Settings(Point):
    channels: tuple[PositiveInt, PositiveInt, PositiveInt]  # inside the blocks, and after the first and the second
    feeds_back: bool


class Temporal(nn.Module):
    """An unpadded convolution along time, with a residual, on (N, B, T, channels)."""

    def __init__(self, inputs: int, outputs: int, kernel: int, gated: bool) -> None:
        super().__init__()
        self.kernel, self.gated = kernel, gated
        self.taps = nn.Linear(kernel * inputs, outputs * (1 + gated))
        self.fitted = nn.Linear(inputs, outputs) if inputs > outputs else nn.ConstantPad1d((0, outputs - inputs), 0)

    @override
    def forward(self, x: Tensor) -> Tensor:
        steps = x.shape[2] - self.kernel + 1
        y = self.taps(torch.cat([x[:, :, tap : tap + steps] for tap in range(self.kernel)], 3))
        residual = self.fitted(x[:, :, -steps:])
        if not self.gated:
            return (y + residual).relu()
        signal, gate = y.chunk(2, 3)
        return (signal + residual) * gate.sigmoid()


class FrameNorm(nn.LayerNorm):
    """Over nodes and channels together."""

    @override
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.movedim(0, 2)).movedim(2, 0)


class Block(nn.Module):
    def __init__(self, nodes: int, inputs: int, inner: int, outputs: int) -> None:
        super().__init__()
        self.first, self.spatial = Temporal(inputs, inner, KERNEL, gated=True), nn.Linear(3 * inner, inner)
        self.second, self.norm = Temporal(inner, outputs, KERNEL, gated=False), FrameNorm([nodes, outputs])

    @override
    def forward(self, x: Tensor, supports: Tensor) -> Tensor:
        x = self.first(x)
        return self.norm(self.second((x + self.spatial(torch.cat([x, *spread(supports, x)], 3))).relu()))


class STGCN(PointModel[Settings]):
    supports: Tensor

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        (inner, middle, last), nodes = settings.channels, spec.places
        self.register_buffer("supports", chebyshev(dense_graph(spec))[1:], persistent=False)
        self.blocks = nn.ModuleList([Block(nodes, 1, inner, middle), Block(nodes, middle, inner, last)])
        self.steps, outputs = max(self.history, 4 * (KERNEL - 1) + 1), 1 if settings.feeds_back else spec.horizon
        rest = Temporal(last, last, self.steps - 4 * (KERNEL - 1), gated=True), FrameNorm([nodes, last])
        self.head = nn.Sequential(*rest, nn.Linear(last, last), nn.Sigmoid(), nn.Linear(last, outputs, bias=False))
        self.bias = nn.Parameter(torch.zeros(nodes))

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> Tensor:
        h = torch.cat([x[:, :1].expand(-1, self.steps - x.shape[1], -1), x], 1).permute(2, 0, 1)[..., None]
        for block in self.blocks:
            h = block(h, self.supports)
        return self.head(h)[:, :, 0].permute(1, 2, 0) + self.bias

    @override
    def sample(self, n: int, context: History) -> Tensor:
        x, calendar = self.recent(context)
        while x.shape[1] < self.history + self.spec.horizon:
            x = torch.cat([x, self.guess(x[:, -self.history :], calendar)], 1)
        forecast = self.in_real_units(x[:, self.history :])
        return forecast.expand(n, *forecast.shape)
