"""Recommenders that only count."""

from typing import override

import torch
from torch import Tensor

from stgan_bench.tasks.recommendation.data import Histories, PlaceSpec, Query
from stgan_bench.tasks.recommendation.models.base import Recommender, counted, visitors
from stgan_bench.tasks.recommendation.models.habit import Habit


class Popularity(Recommender):
    """Places by their number of different visitors."""

    visitors: Tensor

    def __init__(self, spec: PlaceSpec) -> None:
        super().__init__(spec)
        self.register_buffer("visitors", torch.zeros(self.places))

    @override
    def prepare(self, train: Histories) -> None:
        self.visitors.copy_(visitors(train))

    @override
    def scores(self, query: Query) -> Tensor:
        return self.visitors.expand(len(query.user), -1)


class Markov(Popularity):
    """Where the user went from the latest place, and where the user goes at all. Then the same for everyone."""

    moves: Tensor  # everyone's, sorted: from × places + to

    def __init__(self, spec: PlaceSpec) -> None:
        super().__init__(spec)
        self.register_buffer("moves", torch.empty(0))

    @override
    def prepare(self, train: Histories) -> None:
        super().prepare(train)
        self.moves = (train.place[:-1] * self.places + train.place[1:])[train.user.diff() == 0].sort().values

    def _everyones(self, latest: Tensor) -> Tensor:
        first, end = (torch.searchsorted(self.moves, (latest + shift) * self.places) for shift in (0, 1))
        rows = first + torch.arange(int((end - first).max()), device=self.device)
        following = self.moves[rows.clamp(max=len(self.moves) - 1)] % self.places
        return counted(following.where(rows < end, self.places), self.places)

    @override
    def scores(self, query: Query) -> Tensor:
        past, latest = query.past, query.past[:, -1:]
        after = counted(past[:, 1:], self.places, ((past[:, :-1] == latest) & (latest < self.places)).float())
        counts = self.visitors[None], self._everyones(latest), counted(past, self.places), after
        anyone, everyones, habits, own = (each / (each.sum(1, keepdim=True) + 1) for each in counts)
        return own + habits + 1e-3 * (everyones + anyone)


class Habitual(Recommender):
    """What the GANs' counting earns with no network."""

    def __init__(self, spec: PlaceSpec) -> None:
        super().__init__(spec)
        self.habit = Habit(self.places)

    @override
    def prepare(self, train: Histories) -> None:
        self.habit.fit(train)

    @override
    def scores(self, query: Query) -> Tensor:
        return self.habit(query.past)
