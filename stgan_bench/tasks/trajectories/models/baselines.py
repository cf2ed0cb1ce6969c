"""Forecasts that need no training."""

import math
from typing import override

import torch
from pydantic import NonNegativeFloat
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.trajectories.scenes import Batch, CrowdSpec


class ConstantVelocity(Model):
    """The last step, repeated. Each sample turns it by one angle from N(0, turn°) (Schöller et al., 2020)."""

    def __init__(self, spec: CrowdSpec, turn: NonNegativeFloat) -> None:
        super().__init__()
        self.steps, self.turn = spec.predicted, math.radians(turn)

    @override
    def sample(self, n: int, context: Batch) -> Tensor:
        past = torch.view_as_complex(context.past.double().contiguous())
        angle = self.turn * torch.randn(n, len(past), 1, device=self.device)
        step = (past[:, -1:] - past[:, -2:-1]) * torch.exp(1j * angle)
        return torch.view_as_real(past[:, -1:] + step * torch.arange(1, self.steps + 1, device=self.device))


class Linear(Model):
    """The least-squares line of x and of y against time."""

    def __init__(self, spec: CrowdSpec) -> None:
        super().__init__()
        self.observed, self.steps = spec.observed, spec.predicted

    @override
    def sample(self, n: int, context: Batch) -> Tensor:
        time = torch.arange(self.observed + self.steps, device=self.device)[:, None] - (self.observed - 1) / 2
        before, after = time.split([self.observed, self.steps])
        slope = (before * context.past).sum(1, keepdim=True) / before.square().sum()
        return (context.past.mean(1, keepdim=True) + after * slope).expand(n, -1, -1, -1)
