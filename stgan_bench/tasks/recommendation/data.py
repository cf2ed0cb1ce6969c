"""Check-ins as questions to a recommender. It knows only the places that occur in training."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, override

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from stgan_bench.contracts import Dataset, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.nn.settings import Fraction
from stgan_bench.nn.subset import some
from stgan_bench.sources.checkins import Checkins
from stgan_bench.sources.checkins.weeks import Weeks

PAST, AHEAD, TOP = 512, 5, 10  # visits that a model is shown; visits that it is asked for; places that are scored
QUESTIONS = 2000  # of each kind, since each one scores every place


@dataclass(frozen=True)
class PlaceSpec:
    users: tuple[str, ...]
    places: tuple[str, ...]


class Query(NamedTuple):
    """A new user, and no place or an unknown one, are numbered one past the last."""

    user: Tensor  # (B,)
    past: Tensor  # (B, PAST): the latest visit comes last


class Example(NamedTuple):
    user: Tensor
    past: Tensor
    ahead: Tensor  # (B, AHEAD): the visits that came next, padded


@dataclass(frozen=True)
class Histories:
    """The training visits, user after user and in time order."""

    user: Tensor
    place: Tensor
    places: int
    position: Tensor | None  # (places, 2), in degrees

    def draw(self, size: int) -> Example:
        device = self.user.device
        now = torch.randint(len(self.user), (size, 1), device=device)
        rows = now + torch.arange(-PAST, AHEAD, device=device)
        inside = rows.clamp(0, len(self.user) - 1)
        visits = self.place[inside].where((rows == inside) & (self.user[inside] == self.user[now]), self.places)
        return Example(self.user[now[:, 0]], visits[:, :PAST], visits[:, PAST:])


def pasts(user: NDArray, place: NDArray, asked: NDArray, none: int) -> NDArray:
    """The last visits of each user who is asked about. Visits are sorted by user."""
    rows = np.searchsorted(user, asked, side="right")[:, None] + np.arange(-PAST, 0)
    return np.where((rows >= 0) & (user[rows.clip(0)] == asked[:, None]), place[rows.clip(0)], none)


def visited(user: NDArray, place: NDArray, users: int, places: int) -> csr_array:
    """Whether each user has been to each known place."""
    known = place < places
    return csr_array((np.ones(known.sum(), bool), (user[known], place[known])), (users, places))


class Questions(NamedTuple):
    user: NDArray
    past: NDArray
    truth: NDArray  # (Q, K), padded with −1. A place that training lacks has a number beyond all that it has


class VisitData(Dataset):
    private = ("weights", "spec.json", "samples")

    def __init__(self, source: Checkins, validation: Fraction) -> None:
        self.weeks = weeks = Weeks.split(source, validation)
        self.own, self.values_hash, self.origins, self.split = source.own, weeks.hash, weeks.origins, weeks.counts
        rows = weeks["train"].rows
        self.known, firsts = np.unique(source.place[rows], return_index=True)
        self.position = None if source.position is None else source.position[rows[firsts]]
        number = np.argsort(np.r_[self.known, np.setdiff1d(np.arange(len(source.places)), self.known)])
        self.place = number[source.place]  # with the known places first
        self.spec = PlaceSpec(tuple(source.users.tolist()), tuple(source.places[self.known].tolist()))
        self.training = source.user[rows], self.place[rows]
        self.visited = visited(*self.training, len(source.users), len(self.known))
        self.next_visits, self.new_places = cache(self._next_visits), cache(self._new_places)
        if any(self.split[split] and (weeks[split].length < 2).all() for split in ("validation", "test")):
            raise UserError("No held-out week has two visits, so there is nothing to continue.")

    def asked(self, split: Split) -> Weeks:
        """The held-out weeks whose ends are to be predicted."""
        return self.weeks[split].only(some(np.flatnonzero(self.weeks[split].length >= 2), QUESTIONS))

    def _next_visits(self, split: Split) -> Questions:
        """For each held-out week: its last visits, after the user's training visits and the week's other ones."""
        weeks, none = self.asked(split), len(self.known)
        user, first, length = weeks.user, weeks.first, weeks.length
        ahead = np.minimum(length // 2, AHEAD)[:, None]
        shown, step = length[:, None] - ahead, np.arange(PAST)
        earlier = np.take_along_axis(pasts(*self.training, user, none), (step + shown).clip(max=PAST - 1), 1)
        opening = self.place[(first[:, None] + step + shown - PAST).clip(0)].clip(max=none)
        following = self.place[first[:, None] + shown + np.minimum(np.arange(AHEAD), ahead - 1)]
        past = np.where(step + shown >= PAST, opening, earlier)
        return Questions(user, past, np.where(np.arange(AHEAD) < ahead, following, -1))

    def _new_places(self, split: Split) -> Questions:
        """For each user: the known places that the user first visits in the held-out weeks."""
        rows = self.weeks[split].rows
        new = (visited(self.weeks.source.user[rows], self.place[rows], *self.visited.shape) > self.visited).tocsr()
        user = some(np.flatnonzero(np.diff(new.indptr)), QUESTIONS)
        counts = np.diff(new[user].indptr)
        truth = np.full((len(user), counts.max(initial=1)), -1)
        truth[np.arange(truth.shape[1]) < counts[:, None]] = new[user].indices
        return Questions(user, pasts(*self.training, user, len(self.known)), truth)

    @override
    def train(self, device: torch.device) -> Histories:
        position = None if self.position is None else torch.as_tensor(self.position, dtype=torch.float32, device=device)
        user, place = (torch.as_tensor(part, device=device) for part in self.training)
        return Histories(user, place, len(self.known), position)

    @override
    def describe(self) -> dict[str, str]:
        return self.weeks.describe() | {"known places": f"{len(self.known):,} occur in training, and can be ranked"}


# `next` and `new` are (Q, TOP) and `continued` is (Q, AHEAD): places by their numbers, and −1 where there are too few.
type Rankings = dict[str, NDArray]
type RankingTrial = Trial[VisitData, Rankings]
