"""Weeks of check-ins, each labelled by its user."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, override

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.contracts import Dataset, Trial
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.nn.ragged import Ragged
from stgan_bench.nn.settings import Fraction
from stgan_bench.sources.checkins import Checkins
from stgan_bench.sources.checkins.weeks import Weeks, numbers_of

TOP = 5


@dataclass(frozen=True)
class LinkingSpec:
    users: tuple[str, ...]
    places: tuple[str, ...]  # those of the training weeks; none if they are hidden
    categories: tuple[str, ...]


class Visits(NamedTuple):
    """Weeks, each (B, T). An unknown place or category is numbered one past the last."""

    place: Tensor
    category: Tensor
    hour: Tensor  # of the week, from 0 to 167
    present: Tensor


class Labelled(NamedTuple):
    place: Tensor
    category: Tensor
    hour: Tensor
    present: Tensor
    user: Tensor  # (B,)


class Traces:
    """Weeks on a device, in a run's numbering."""

    def __init__(self, weeks: Weeks, spec: LinkingSpec, device: torch.device) -> None:
        source, rows = weeks.source, weeks.rows
        category = numbers_of(np.array(source.categories or [""]), spec.categories)[source.category[rows]]
        columns = (
            numbers_of(source.places, spec.places)[source.place[rows]],
            category,
            source.hour[rows].astype(np.int64),
        )
        self.place, self.category, self.hour = (torch.as_tensor(column, device=device) for column in columns)
        self.user, self.weeks = (
            torch.as_tensor(weeks.user, device=device),
            Ragged(torch.as_tensor(weeks.length, device=device)),
        )

    def _at(self, rows: Tensor, present: Tensor) -> Visits:
        return Visits(self.place[rows], self.category[rows], self.hour[rows], present)

    def draw(self, size: int) -> Labelled:
        which, *padded = self.weeks.draw(size)
        return Labelled(*self._at(*padded), self.user[which])

    def chunks(self, size: int = 128) -> Iterator[tuple[Tensor, Visits]]:
        return ((which, self._at(*padded)) for which, *padded in self.weeks.chunks(size))


class WeekData(Dataset):
    private = ("weights", "spec.json", "samples")

    def __init__(self, source: Checkins, validation: Fraction, places: bool) -> None:
        if len(source.users) < 2:
            raise UserError("Linking needs the check-ins of at least two users.")
        self.weeks = weeks = Weeks.split(source, validation)
        self.own, self.origins, self.split = source.own, weeks.origins, weeks.counts
        self.values_hash = digest(weeks.hash, places)
        known = source.places[np.unique(source.place[weeks["train"].rows])].tolist() * places
        self.spec = LinkingSpec(tuple(source.users.tolist()), tuple(known), source.categories)

    @override
    def train(self, device: torch.device) -> Traces:
        return Traces(self.weeks["train"], self.spec, device)

    @override
    def describe(self) -> dict[str, str]:
        return self.weeks.describe() | ({} if self.spec.places else {"places": "hidden from the model"})


type LinkingTrial = Trial[WeekData, NDArray]  # for each week, its likeliest users: (W, TOP), padded with −1
