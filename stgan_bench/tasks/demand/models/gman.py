"""GMAN: Zheng, Fan, Wang and Qi, "GMAN: A Graph Multi-Attention Network for Traffic Prediction", AAAI 2020.

Departures from the authors' code: node vectors are the graph's leading eigenvectors, in place of node2vec's, so that
any graph has them; one linear layer reads them; the time of day is given by its harmonics, not one-hot; and the
schedule is a cosine.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.nn.graph import normalised
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.demand.models.base import Point, PointModel, dense_graph
from stgan_bench.tasks.demand.timeline import Spec


class Settings(Point):
    heads: PositiveInt
    head_width: PositiveInt
    blocks: PositiveInt
    node_vector: PositiveInt
    dropout: Fraction


class Dense(nn.Module):
    """Dense, batch norm and ReLU; and with `outputs`, another dense layer."""

    def __init__(self, inputs: int, width: int, outputs: int = 0, dropout: float = 0.0) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, width), nn.BatchNorm1d(width), nn.ReLU())
        self.layers.extend([nn.Dropout(dropout), nn.Linear(width, outputs)] if outputs else [])

    @override
    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x.flatten(0, -2)).unflatten(0, x.shape[:-1])


class Attention(nn.Module):
    """Along the third axis of (B, others, items, channels)."""

    def __init__(self, inputs: int, width: int, heads: int, causal: bool = False) -> None:
        super().__init__()
        self.heads, self.causal = heads, causal
        self.parts, self.out = nn.ModuleList(Dense(inputs, width) for _ in range(3)), Dense(width, width, width)

    @override
    def forward(self, *sources: Tensor) -> Tensor:
        """Of the queries, the keys and the values."""
        q, k, v = (
            part(x).flatten(0, 1).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part, x in zip(self.parts, sources, strict=True)
        )
        attended = F.scaled_dot_product_attention(q, k, v, is_causal=self.causal).transpose(1, 2).flatten(2)
        return self.out(attended).unflatten(0, sources[0].shape[:2])


class Block(nn.Module):
    """On (B, N, T, width)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.spatial, self.temporal = (
            Attention(2 * width, width, heads),
            Attention(2 * width, width, heads, causal=True),
        )
        self.gate, self.out = nn.Linear(2 * width, width), Dense(width, width, width)

    @override
    def forward(self, x: Tensor, position: Tensor) -> Tensor:
        placed = torch.cat([x, position], 3)
        spatial, temporal = (
            self.spatial(*[placed.transpose(1, 2).contiguous()] * 3).transpose(1, 2),
            self.temporal(*[placed] * 3),
        )
        return x + self.out(temporal.lerp(spatial, self.gate(torch.cat([spatial, temporal], 3)).sigmoid()))


class GMAN(PointModel[Settings]):
    nodes: Tensor

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, width = settings, settings.heads * settings.head_width
        axes = torch.linalg.eigh(normalised(dense_graph(spec) + torch.eye(spec.places)).double())[1][
            :, -s.node_vector :
        ]
        self.register_buffer("nodes", (axes * spec.places**0.5).float())
        self.place, self.time = nn.Linear(self.nodes.shape[1], width), Dense(spec.calendar_size, width, width)
        self.embed, self.head = Dense(1, width, width), Dense(width, width, 1, s.dropout)
        self.encoder, self.decoder = (nn.ModuleList(Block(width, s.heads) for _ in range(s.blocks)) for _ in range(2))
        self.transform = Attention(width, width, s.heads)

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> Tensor:
        past, future = (self.place(self.nodes)[:, None] + self.time(calendar)[:, None]).tensor_split([self.history], 2)
        h = self.embed(x.mT[..., None])
        for block in self.encoder:
            h = block(h, past)
        h = self.transform(future, past, h)
        for block in self.decoder:
            h = block(h, future)
        return self.head(h)[..., 0].mT
