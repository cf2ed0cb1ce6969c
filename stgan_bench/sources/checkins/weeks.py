"""Check-ins as weeks. A week is one user's visits from Monday to Sunday, and lies in one split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.sources.checkins import Checkins

type Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")
TESTED = 0.2  # of each user's weeks
LONGEST = 256  # the visits of a week that are used
FEWEST = 3  # weeks in a split
MAX_PLACES, MAX_USERS = 200_000, 50_000


@dataclass
class Weeks:
    source: Checkins
    first: NDArray  # each one's first row
    length: NDArray
    role: NDArray  # 0 trains, 1 validates and 2 tests

    @classmethod
    def of(cls, source: Checkins, shortest: int = 1) -> Weeks:
        """Those with enough visits, not yet split."""
        first = np.flatnonzero((np.diff(source.user, prepend=-1) != 0) | (np.diff(source.week, prepend=-1) != 0))
        length = np.diff(first, append=len(source.user)).clip(max=LONGEST)
        kept = length >= shortest
        return cls(source, first[kept], length[kept], np.zeros(kept.sum(), np.int64))

    @classmethod
    def split(cls, source: Checkins, validation: float, shortest: int = 1) -> Weeks:
        """Each user's last weeks test, unless the source says which do. The last of the others validate."""
        if len(source.places) > MAX_PLACES or len(source.users) > MAX_USERS:
            raise UserError(
                f"{len(source.users):,} users and {len(source.places):,} places are past the limits of "
                f"{MAX_USERS:,} and {MAX_PLACES:,}. Use one city's rows."
            )
        weeks = cls.of(source, shortest)
        tested = _last(weeks.user, TESTED) if source.tested is None else source.tested[weeks.first]
        weeks.role[tested] = 2
        weeks.role[~tested] = _last(weeks.user[~tested], validation)
        if min(count for split, count in weeks.counts.items() if validation or split != "validation") < FEWEST:
            raise UserError(
                f"{len(weeks.first):,} weeks of {len(source.users):,} users are too few to hold each user's last ones "
                f"out. About 40 are needed, with several for each user, and at least {shortest} visits in each."
            )
        return weeks

    @property
    def user(self) -> NDArray:
        return self.source.user[self.first]

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(SPLITS, np.bincount(self.role, minlength=3).tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, split: Split) -> Weeks:
        return self.only(self.role == SPLITS.index(split))

    def only(self, chosen: NDArray) -> Weeks:
        return Weeks(self.source, self.first[chosen], self.length[chosen], self.role[chosen])

    @cached_property
    def rows(self) -> NDArray:
        """Of the source, week after week."""
        return np.arange(self.length.sum()) + (self.first - self.length.cumsum() + self.length).repeat(self.length)

    @property
    def hash(self) -> str:
        s = self.source
        position = [] if s.position is None else [s.position]
        counted = (part.astype(np.int64) for part in (s.user, s.place, s.category, self.first, self.role))
        return digest(*counted, s.hour, *position)

    @property
    def origins(self) -> dict[str, str]:
        return {digest(self.source.user, self.source.hour): digest(self["test"].first)}

    def describe(self) -> dict[str, str]:
        s, unused = self.source, len(self.source.user) - len(self.rows)
        facts = s.facts | {"check-ins": f"{len(s.user):,} of {len(s.users):,} users at {len(s.places):,} places"}
        facts |= {"categories": f"{len(s.categories):,}" if s.own else listed(s.categories)} if s.categories else {}
        facts["weeks"] = ", ".join(f"{count:,} {split}" for split, count in self.counts.items())
        why = f"lie in weeks that are too short, or come after a week's first {LONGEST}"
        return facts | ({"unused": f"{unused:,} check-ins {why}"} if unused else {})

    def table(self) -> dict[str, NDArray]:
        """Their rows under the usual names, with each week's number."""
        s, rows = self.source, self.rows
        columns = {"user": s.users[s.user[rows]], "week": np.arange(len(self)).repeat(self.length)}
        columns |= {"time": s.times(rows)} if s.dated else {"hour_of_week": s.hour[rows]}
        columns["place"] = s.places[s.place[rows]]
        columns |= {"category": np.array(s.categories)[s.category[rows]]} if s.categories else {}
        return columns | (
            {} if s.position is None else dict(zip(("latitude", "longitude"), s.position[rows].T, strict=True))
        )


def _last(user: NDArray, share: float) -> NDArray:
    """About this share of each user's weeks, and never the first. What rounding takes from one goes to the next."""
    counts = np.bincount(user)
    held = np.diff(np.round(np.cumsum(counts * (counts > 1)) * share), prepend=0).clip(max=counts - 1)
    return np.cumsum(counts)[user] - np.arange(len(user)) <= held[user]


def numbers_of(names: NDArray, known: tuple[str, ...]) -> NDArray:
    """Where each name stands among those that a run knows, counted from 0; their number if it is new."""
    index = {name: place for place, name in enumerate(known)}
    return np.array([index.get(name, len(known)) for name in names], np.int64)
