"""Forecasts that need no training."""

from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.demand.timeline import GridSpec, History, Timeline


class LastValue(Model):
    holds_real_records = True

    def __init__(self, spec: GridSpec) -> None:
        super().__init__()
        self.horizon = spec.horizon

    @override
    def sample(self, n: int, context: History) -> Tensor:
        return context.past[:, -1:].expand(n, -1, self.horizon, -1, -1, -1)


class HistoricalAverage(Model):
    """The mean of the training frames of the same weekday and time of day, or of all where there is none."""

    holds_real_records = True  # with few weeks, a mean is a frame
    means: Tensor

    def __init__(self, spec: GridSpec) -> None:
        super().__init__()
        self.horizon = spec.horizon
        self.register_buffer("means", torch.zeros(7 * spec.per_day, *spec.shape))

    @override
    def prepare(self, train: Timeline) -> None:
        slot = torch.as_tensor(train.slots[train.covered], device=self.device) % len(self.means)
        counts = slot.bincount(minlength=len(self.means))[:, None, None, None]
        totals = torch.zeros_like(self.means).index_add_(0, slot, train.seen)
        self.means = torch.where(counts > 0, totals / counts, train.seen.mean(0))

    @override
    def sample(self, n: int, context: History) -> Tensor:
        slots = context.slot[:, None] + torch.arange(self.horizon, device=self.device)
        return self.means[slots % len(self.means)].expand(n, -1, -1, -1, -1, -1)
