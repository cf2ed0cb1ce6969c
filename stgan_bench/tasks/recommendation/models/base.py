"""What a recommender offers: a score for every place, and a continuation of a history."""

from abc import abstractmethod
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.recommendation.data import Histories, PlaceSpec, Query

PROFILE = 128  # the latest visits, whose mean describes a user


def counted(visits: Tensor, places: int, weights: Tensor | None = None) -> Tensor:
    """(B, K) visits to their number at each place, (B, places)."""
    totals = torch.zeros(len(visits), places + 1, device=visits.device)
    return totals.scatter_add_(1, visits, totals.new_ones(visits.shape) if weights is None else weights)[:, :-1]


def profile(visits: Tensor, known: Tensor) -> Tensor:
    """The mean of those vectors, (B, K, width), that are of known places."""
    return ((known / known.sum(1, keepdim=True).clamp_min(1))[:, None] @ visits)[:, 0]


def visitors(train: Histories) -> Tensor:
    """The number of different users at each place."""
    pairs = (train.user * train.places + train.place).unique()
    return torch.bincount(pairs % train.places, minlength=train.places).float()


class Recommender(Model):
    def __init__(self, spec: PlaceSpec) -> None:
        super().__init__()
        self.users, self.places = len(spec.users), len(spec.places)

    @abstractmethod
    def scores(self, query: Query) -> Tensor:
        """(B, places)."""

    @override
    def sample(self, n: int, context: Query) -> tuple[Tensor, Tensor]:
        """The scores, and the next `n` visits, (B, n): each is the best place after those before it."""
        first, past = self.scores(context), context.past
        for step in range(n):
            best = (self.scores(Query(context.user, past)) if step else first).argmax(1, keepdim=True)
            past = torch.cat([past[:, 1:], best], 1)
        return first, past[:, past.shape[1] - n :]
