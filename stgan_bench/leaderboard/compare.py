"""Two sides on the same data: each difference with its interval over seeds."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from stgan_bench.leaderboard.boards import Board
from stgan_bench.leaderboard.rows import Row, Spread

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Side:
    """A model, with the settings of one variant; or else the rows of a folder."""

    name: str
    settings: Collection[str] = ()
    rows: Sequence[Row] = ()

    def on(self, board: Board) -> Row | None:
        """A model without settings is its preset, or else its ranked variant."""
        if self.rows:
            split = board.task, board.rows[0].first.values_hash
            rows = [row for row in self.rows if (row.first.task, row.first.values_hash) == split]
            return next((row for row in rows if row.done and row.first.data == board.data), None)
        rows = [row for row in board.rows if row.first.model == self.name and row.done]
        rows.sort(key=lambda row: row.first.published)
        exact = [row for row in rows if {*row.first.variant} - {*board.data_variant} == {*self.settings}]
        return next(iter(exact if self.settings else exact or rows), None)


@dataclass(frozen=True)
class Difference:
    metric: str
    a: Spread
    b: Spread
    margin: float | None  # half of the interval around a − b; None with too few seeds
    sign: int | None  # of the metric, if it has a direction

    @property
    def value(self) -> float:
        return self.a.mean - self.b.mean

    @property
    def verdict(self) -> str:
        if self.margin is None:
            return "too few seeds"
        if abs(self.value) <= self.margin:
            return "no clear difference"
        if self.sign is None:
            return "they differ"
        return f"{'a' if self.sign * self.value < 0 else 'b'} is better"


@dataclass(frozen=True)
class Pair:
    board: Board
    a: Row
    b: Row

    def differences(self, only: Collection[str] = ()) -> Iterator[Difference]:
        """The score that ranks comes first. Two versions of a metric are not compared."""
        for name in sorted(self.a.scores, key=self.board.rank_by.__ne__):
            info, chosen = self.a.metrics[name], not only or name in only
            if chosen and name in self.b.scores and info.version == self.b.metrics[name].version:
                a, b = self.a.scores[name], self.b.scores[name]
                margin = welch(self.a.over_seeds(a), self.b.over_seeds(b))
                yield Difference(name, a, b, margin, info.sign if info.better else None)


def welch(a: Spread, b: Spread) -> float | None:
    """Half the width of Welch's interval for the difference of two means."""
    from scipy.special import stdtrit

    if a.std is None or b.std is None or max(a.seeds, b.seeds) < 2:
        return None
    parts = [(std**2 / seeds, seeds) for std, seeds in ((a.std, a.seeds), (b.std, b.seeds)) if std]
    if not (variance := sum(part for part, _ in parts)):
        return 0.0
    freedom = 1 / sum((part / variance) ** 2 / (seeds - 1) for part, seeds in parts)
    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(variance)


def pairs(boards: Sequence[Board], a: Side, b: Side) -> list[Pair]:
    """Baselines and folders stand in each preset's board, and are compared once."""
    found: dict[tuple[Row, Row], Pair] = {}
    for board in boards:
        if (first := a.on(board)) and (second := b.on(board)):
            found.setdefault((first, second), Pair(board, first, second))
    return list(found.values())


@dataclass(frozen=True)
class MeanRanks:
    title: str
    a: float
    b: float
    data_sets: int
    models: int


def mean_ranks(found: Sequence[Pair]) -> Iterator[MeanRanks]:
    """For each task and preset with several data sets. The sides are ranked among the models that all of them have."""
    alike = defaultdict(list)
    for pair in found:
        if all(pair.board.rank_by in row.scores for row in (pair.a, pair.b)):
            alike[pair.board.task, pair.board.preset].append(pair)
    for title, group in alike.items():
        if len(group) > 1:
            rivals = set.intersection(*({row.first.model for row in pair.board.ranks} for pair in group))
            rivals -= {group[0].a.first.model, group[0].b.first.model}
            a, b = zip(*(_ranks(pair, rivals) for pair in group), strict=True)
            yield MeanRanks(" · ".join(title), fmean(a), fmean(b), len(group), len(rivals) + 2)


def _ranks(pair: Pair, rivals: Collection[str]) -> list[float]:
    """Equal scores share the mean of their ranks."""
    board = pair.board
    others = {row.first.model: row for row in reversed(board.ranks) if row.first.model in rivals}
    keys = [(row.tier, board.sign * row.scores[board.rank_by].mean) for row in (pair.a, pair.b, *others.values())]
    return [sum(other < key for other in keys) + (keys.count(key) + 1) / 2 for key in keys[:2]]
