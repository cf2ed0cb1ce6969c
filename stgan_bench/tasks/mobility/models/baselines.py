"""Gravity and Radiation each turn one training day into one synthetic day, with an empty diagonal."""

from abc import abstractmethod
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.mobility.days import CitySpec, random_days

NEWTON_STEPS = 25


class Replay(Model):
    """Training days, drawn at random: what memorising would score."""

    holds_real_records = True
    days: Tensor

    def __init__(self, spec: CitySpec) -> None:
        super().__init__()
        self.register_buffer("days", torch.empty(0))

    @override
    def prepare(self, train: Tensor) -> None:
        self.days = train

    @override
    def sample(self, n: int, context: None = None) -> Tensor:
        return random_days(self.days, n)


class _FromOneDay(Replay):
    km: Tensor

    def __init__(self, spec: CitySpec) -> None:
        super().__init__(spec)
        self.register_buffer("km", torch.as_tensor(spec.distances()), persistent=False)

    @abstractmethod
    def shares(self, trips: Tensor, relevance: Tensor) -> Tensor:
        """Each destination's share of each origin's outflow, from the trips between different tiles."""

    def flows(self, days: Tensor) -> Tensor:
        days, between = days.double(), self.km > 0
        relevance = days.sum(2) / days.sum(2).amax(1, keepdim=True).clamp_min(1) + 1e-5
        trips = days * between
        return trips.sum(2, keepdim=True) * self.shares(trips, relevance) * between

    @override
    def sample(self, n: int, context: None = None) -> Tensor:
        return torch.cat([self.flows(days) for days in super().sample(n).split(16)])


class Gravity(_FromOneDay):
    """T_ij = O_i m_j^a d_ij^b / Σ_k m_k^a d_ik^b, with a and b fitted to the day's non-zero flows."""

    def features(self, relevance: Tensor) -> Tensor:
        log_km = self.km.where(self.km > 0, 1).log()
        return torch.stack(torch.broadcast_tensors(relevance.log()[:, None], log_km), 3)

    def exponents(self, trips: Tensor, relevance: Tensor) -> Tensor:
        """Poisson regression with a constant for each origin is a softmax likelihood in (a, b): Newton's method."""
        x, outflow, theta = self.features(relevance), trips.sum(2, keepdim=True), trips.new_zeros(len(trips), 2)
        for _ in range(NEWTON_STEPS):
            share = (x @ theta[:, None, :, None])[..., 0].masked_fill(trips == 0, -1e30).softmax(2)
            centred = (x - (share[..., None] * x).sum(2, keepdim=True)).flatten(1, 2)
            gradient = (trips.flatten(1)[..., None] * centred).sum(1)
            curvature = centred.mT @ ((outflow * share).flatten(1)[..., None] * centred)
            step = torch.linalg.solve(curvature + 1e-6 * torch.eye(2, device=self.device), gradient)
            theta = theta + step / step.norm(dim=1, keepdim=True).clamp_min(1)  # a long step may overshoot
        return theta

    @override
    def shares(self, trips: Tensor, relevance: Tensor) -> Tensor:
        pull = (self.features(relevance) @ self.exponents(trips, relevance)[:, None, :, None])[..., 0]
        return pull.masked_fill(self.km == 0, -torch.inf).softmax(2)


class Radiation(_FromOneDay):
    """T_ij = O_i / (1 − m_i / M) · m_i m_j / ((m_i + s_ij)(m_i + m_j + s_ij)); s_ij is the relevance nearer than j."""

    @override
    def shares(self, trips: Tensor, relevance: Tensor) -> Tensor:
        order = self.km.argsort(dim=1, stable=True)
        up_to_j = relevance[:, order].cumsum(2).take_along_dim(order.argsort(1)[None], 2)  # m_i + s_ij + m_j
        m_i, m_j = relevance[:, :, None], relevance[:, None]
        return m_i * m_j / ((up_to_j - m_j).clamp_min(1e-12) * up_to_j) / (1 - m_i / m_j.sum(2, keepdim=True))
