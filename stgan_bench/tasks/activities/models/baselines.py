"""Generators of chains that need no training."""

import math
from typing import Any, override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.nn.categorical import drawn
from stgan_bench.nn.ragged import Ragged
from stgan_bench.tasks.activities.data import ChainSpec, Walks
from stgan_bench.tasks.activities.models.base import Step, Stop, Walker, stops

LEVELS = 100


class Markov(Walker):
    """The next category, or the end, depends on the latest one. So do the gap and the jump, each by its quantiles."""

    counts: Tensor  # (C + 1, C + 1), where the last row opens a chain and the last column ends it
    quantiles: Tensor  # (C + 1, LEVELS, 2)

    def __init__(self, spec: ChainSpec) -> None:
        super().__init__(spec)
        self.register_buffer("counts", torch.zeros(self.categories + 1, self.categories + 1))
        self.register_buffer("quantiles", torch.zeros(self.categories + 1, LEVELS, 2))

    @override
    def prepare(self, train: Walks) -> None:
        super().prepare(train)
        edge, ends, moves = self.categories, train.chains.lengths.cumsum(0), stops(train, self.clock).move[:, :2]
        before = train.category.roll(1).index_fill(0, ends - train.chains.lengths, edge)
        pairs = torch.cat([before * (edge + 1) + train.category, train.category[ends - 1] * (edge + 1) + edge])
        self.counts.copy_(torch.bincount(pairs, minlength=self.counts.numel()).view_as(self.counts))
        levels = (torch.arange(LEVELS, device=self.device) + 0.5) / LEVELS
        for category in before.unique():
            self.quantiles[category] = moves[before == category].quantile(levels, 0)

    @override
    def step(self, latest: Stop | None, memory: Any, n: int) -> tuple[Step, Any]:
        before = torch.full((n,), self.categories, device=self.device) if latest is None else latest.category
        following = drawn(self.counts[before], 1)[:, 0]
        move = self.quantiles[before].gather(1, torch.randint(LEVELS, (n, 1, 2), device=self.device))[:, 0]
        move = torch.cat([move, math.pi * torch.rand_like(move[:, :1])], 1)
        return Step(following == self.categories, following % self.categories, move), None


class Replay(Model):
    """Training weeks, drawn at random: what memorising would score."""

    holds_real_records = True
    length: Tensor

    def __init__(self, spec: ChainSpec) -> None:
        super().__init__()
        for name in ("length", "hour", "category", "position"):
            self.register_buffer(name, torch.empty(0))

    @override
    def prepare(self, train: Walks) -> None:
        self.length, self.hour, self.category, self.position = (
            train.chains.lengths,
            train.hour,
            train.category,
            train.position,
        )

    @override
    def sample(self, n: int, context: None = None) -> dict[str, Tensor]:
        which = torch.randint(len(self.length), (n,), device=self.device)
        rows, present = Ragged(self.length).padded(which, int(self.length.max()))
        return {"length": self.length[which]} | {
            name: self.get_buffer(name)[rows[present]] for name in ("hour", "category", "position")
        }
