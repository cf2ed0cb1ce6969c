"""Rows to ranked boards: one for each data set, split and preset."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from stgan_bench.leaderboard.rows import Row, Spread
from stgan_bench.records.record import MetricInfo

TIE_ERRORS = 2  # a difference within this many standard errors is a tie
ENOUGH_SEEDS = 3  # for a variant to stand for its model, where another has more
ANY_PRESET = "any preset"  # of a board on which nothing was trained
PRESET_ORDER = {"standard": 0, "paper": 1, "quick": 2}


@dataclass
class Board:
    preset: str
    rows: list[Row]

    def __post_init__(self) -> None:
        first = self.rows[0].first
        self.task, self.data, self.rank_by = first.task, first.data, first.rank_by
        self.data_variant = [setting for setting in first.variant if setting.lstrip("+").startswith("data.")]
        self.data_name = " ".join([self.data, *self.data_variant])
        self.metrics: dict[str, MetricInfo] = {}
        for row in sorted(self.rows, key=lambda row: -len(row.metrics)):
            for name, info in row.metrics.items():
                if name not in self.metrics or info.version > self.metrics[name].version:
                    self.metrics[name] = info
        self.sign = self.metrics[self.rank_by].sign if self.rank_by in self.metrics else 1
        self.ranks: dict[Row, str] = {}
        self._order()

    @property
    def title(self) -> str:
        return f"{self.data_name} · {self.preset}"

    def name(self, row: Row) -> str:
        """The model, with the settings that make it a variant."""
        own = [setting.removeprefix("model.") for setting in row.first.variant if setting not in self.data_variant]
        return " ".join([row.first.model, *own])

    def score(self, row: Row, metric: str) -> Spread | None:
        """Scores from an earlier version of the metric are not shown beside later ones."""
        current = metric in row.metrics and row.metrics[metric].version == self.metrics[metric].version
        return row.scores.get(metric) if current else None

    def real(self, metric: str) -> float | None:
        records = (record for row in self.rows if self.score(row, metric) for record in row.done)
        return next((record.real[metric] for record in records if metric in record.real), None)

    def best(self, *kinds: str) -> Row | None:
        """The highest ranked row of these kinds."""
        return next((row for row in self.ranks if row.first.kind in kinds), None)

    def groups(self, metric: str) -> list[list[Row]]:
        """The rows that stand for their models, from the best on this metric, in groups that tie with their first."""
        scores = {row: row.over_seeds(score) for row in self.chosen if (score := self.score(row, metric))}
        groups: list[list[Row]] = []
        for row in sorted(scores, key=lambda row: (row.tier, self.metrics[metric].sign * scores[row].mean)):
            if groups and groups[-1][0].tier == row.tier and tied(scores[row], scores[groups[-1][0]]):
                groups[-1].append(row)
            else:
                groups.append([row])
        return groups

    def _order(self) -> None:
        """Validation picks the one variant of each model that is ranked. The others follow it, unranked."""

        def signed(spread: Spread | None) -> float:
            return self.sign * spread.mean if spread else float("inf")

        def claim(row: Row) -> tuple[float, ...]:
            return row.superseded, row.is_barred, -min(len(row.done), ENOUGH_SEEDS), signed(row.validation)

        families = defaultdict(list)
        for row in sorted(self.rows, key=claim):
            families[row.first.model, row.first.kind, row.first.published].append(row)
        ordered = sorted(families.values(), key=lambda rows: (rows[0].tier, signed(self.score(rows[0], self.rank_by))))
        self.rows = [row for family in ordered for row in family]
        self.chosen = [row for row, *_ in ordered if not row.is_barred]
        for rows in self.groups(self.rank_by):
            self.ranks |= dict.fromkeys(rows, f"{len(self.ranks) + 1}{'=' if len(rows) > 1 else ''}")


def tied(one: Spread, other: Spread) -> bool:
    return abs(one.mean - other.mean) <= TIE_ERRORS * one.standard_error(other)


def boards_of(rows: Sequence[Row]) -> list[Board]:
    """Baselines and samples made elsewhere do not depend on a preset, so they stand in each preset's board."""
    by_data = defaultdict(list)
    for row in rows:
        by_data[row.first.task, row.first.data, row.first.values_hash].append(row)
    boards = []
    for group in by_data.values():
        trained = [row for row in group if row.first.kind == "model"]
        for preset in {row.first.preset for row in trained} or {ANY_PRESET}:
            guests = sorted(
                (row for row in group if row.first.kind != "model"),
                key=lambda row: (len(row.scores), row.first.preset == preset, len(row.done)),
            )
            fullest = {
                (r.first.model, r.first.kind, r.variant, r.first.published, r.superseded and r): r for r in guests
            }
            boards.append(Board(preset, [row for row in trained if row.first.preset == preset] + [*fullest.values()]))
    titles = Counter((board.task, board.title) for board in boards)
    for board in boards:
        if titles[board.task, board.title] > 1:  # the same name, for data that has changed
            board.data_name += f" · hash {board.rows[0].first.values_hash}"
    return sorted(
        boards, key=lambda b: (b.task != "series", b.task, b.data, b.data_variant, PRESET_ORDER.get(b.preset, 3))
    )
