"""Linking by counting. A model's `sample` gives a score for each week and user, (B, users)."""

from typing import override

import torch
import torch.nn.functional as F
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.linking.data import LinkingSpec, Traces, Visits


class SharedPlaces(Model):
    """The number of the week's visits that are to places where the user has been."""

    pairs: Tensor  # (2, K): a user, and a place

    def __init__(self, spec: LinkingSpec) -> None:
        super().__init__()
        self.users, self.places = len(spec.users), len(spec.places)
        self.register_buffer("pairs", torch.empty(0))

    @override
    def prepare(self, train: Traces) -> None:
        pairs = torch.stack([train.user.repeat_interleave(train.weeks.lengths), train.place])
        self.pairs = pairs[:, train.place < self.places].unique(dim=1)

    @override
    def sample(self, n: int, context: Visits) -> Tensor:
        visits = torch.zeros(len(context.place), self.places + 1, device=self.device)
        visits.scatter_add_(1, context.place, context.present.float())
        user, place = self.pairs[:, visits.any(0)[self.pairs[1]]]
        return visits.new_zeros(self.users, len(visits)).index_add_(0, user, visits.T.contiguous()[place]).T


class NearestProfile(Model):
    """The cosine between a week's profile and a user's. A profile is the root of the share of visits in each category
    and three hours of the day."""

    profiles: Tensor

    def __init__(self, spec: LinkingSpec) -> None:
        super().__init__()
        self.register_buffer("profiles", torch.zeros(len(spec.users), 8 * (len(spec.categories) + 1)))

    def _counted(self, visits: Visits) -> Tensor:
        counts = self.profiles.new_zeros(len(visits.hour), self.profiles.shape[1])
        return counts.scatter_add_(1, 8 * visits.category + visits.hour % 24 // 3, visits.present.float())

    @override
    def prepare(self, train: Traces) -> None:
        self.profiles.zero_()
        for which, visits in train.chunks():
            self.profiles.index_add_(0, train.user[which], self._counted(visits))

    @override
    def sample(self, n: int, context: Visits) -> Tensor:
        return F.normalize(self._counted(context).sqrt()) @ F.normalize(self.profiles.sqrt()).T
