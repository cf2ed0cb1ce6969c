"""Weeks of check-ins as chains of visits."""

from dataclasses import dataclass
from functools import cache
from typing import override

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.contracts import Dataset, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.nn.ragged import Ragged
from stgan_bench.nn.settings import Fraction
from stgan_bench.sources.checkins import Checkins
from stgan_bench.sources.checkins.weeks import Weeks

SHORTEST, MAX_CATEGORIES, RECORDS = 2, 40, 5
OTHER = "other"

# Chains lie one after another. `length` is (N,), `hour` and `category` are (R,), and `position` is (R, 2), or 0 where
# the data has none. A model with hidden activities adds `activity`, (R,).
type Chains = dict[str, NDArray]


@dataclass(frozen=True)
class ChainSpec:
    categories: tuple[str, ...]  # at least one
    has_positions: bool
    columns: dict[str, str]  # of an export, by their roles
    week: int  # in which an export's times lie
    whole_hours: bool


@dataclass(frozen=True)
class Walks:
    """The training chains. Whole hours are spread over their hour."""

    chains: Ragged
    hour: Tensor
    category: Tensor
    position: Tensor
    user: Tensor  # of each chain


def chains_of(weeks: Weeks, category: NDArray) -> Chains:
    """`category` has one for each of the source's rows."""
    source, rows = weeks.source, weeks.rows
    position = np.zeros((len(rows), 2)) if source.position is None else source.position[rows]
    return {"length": weeks.length, "hour": source.hour[rows], "category": category[rows], "position": position}


class ChainData(Dataset):
    def __init__(self, source: Checkins, validation: Fraction) -> None:
        if not source.categories and source.position is None:
            raise UserError(
                "Chains of activities need a category or coordinates for each check-in. The file has neither."
            )
        self.weeks = weeks = Weeks.split(source, validation, SHORTEST)
        self.own, self.values_hash, self.origins, self.split = source.own, weeks.hash, weeks.origins, weeks.counts
        names, self.category = _common(source, weeks["train"].rows)
        roles = {"category": bool(source.categories)} | dict.fromkeys(
            ("latitude", "longitude"), source.position is not None
        )
        columns = {role: name for role, name in source.columns.items() if roles.get(role, True)}
        week = int(np.median(source.week[weeks["train"].first])) if source.dated else 0
        self.spec = ChainSpec(names, source.position is not None, columns, week, not source.dated)
        self.has_few_users = len(np.unique(weeks["train"].user)) < 2 * RECORDS  # so that a sum over them tells of one
        self.private = ("weights", *["samples"] * self.has_few_users)
        self.chains = cache(self._chains)

    def _chains(self, split: Split) -> Chains:
        return chains_of(self.weeks[split], self.category)

    @override
    def train(self, device: torch.device) -> Walks:
        chains = dict(self.chains("train"))
        if self.spec.whole_hours:
            hour = chains["hour"] + np.random.default_rng(0).random(len(chains["hour"]))
            chains["hour"] = hour[np.lexsort([hour, np.arange(len(chains["length"])).repeat(chains["length"])])]
        parts = *chains.values(), self.weeks["train"].user
        length, *columns = (torch.as_tensor(part, device=device) for part in parts)
        return Walks(Ragged(length), *columns)

    @override
    def describe(self) -> dict[str, str]:
        pooled = len(set(self.weeks.source.categories) - set(self.spec.categories))
        return self.weeks.describe() | ({"pooled": f"{pooled:,} rare categories count as '{OTHER}'"} if pooled else {})


def _common(source: Checkins, train: NDArray) -> tuple[tuple[str, ...], NDArray]:
    """The commonest categories that several users share, with one more for the rest; and each row's among them."""
    names, pairs = np.array(source.categories or [OTHER]), np.unique(np.c_[source.category, source.user][train], axis=0)
    visits, users = (np.bincount(part, minlength=len(names)) for part in (source.category[train], pairs[:, 0]))
    kept = (users >= RECORDS) & (np.argsort(np.argsort(-visits, kind="stable")) < MAX_CATEGORIES)
    pooled, number = np.unique(np.where(kept, names, OTHER), return_inverse=True)
    return tuple(pooled.tolist()), number[source.category]


type ChainTrial = Trial[ChainData, Chains]
