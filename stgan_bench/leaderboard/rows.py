"""Records to rows. A row holds each seed once, from one folder name and one version of each metric."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from stgan_bench.records.record import MetricInfo, Record


@dataclass(frozen=True)
class Spread:
    """A score over seeds."""

    mean: float
    std: float | None  # unknown with one seed
    seeds: int

    @classmethod
    def of(cls, values: Sequence[float]) -> Spread:
        mean, seeds = math.fsum(values) / len(values), len(values)
        squares = math.fsum((value - mean) ** 2 for value in values)
        return cls(mean, math.sqrt(squares / (seeds - 1)) if seeds > 1 else None, seeds)

    def standard_error(self, other: Spread) -> float:
        """Of the difference between two means. A single seed is taken to spread as the other's seeds do."""
        ours = self.std if self.std is not None else other.std or 0.0
        theirs = other.std if other.std is not None else ours
        return math.sqrt(ours**2 / self.seeds + theirs**2 / other.seeds)


@dataclass(eq=False)
class Row:
    records: list[Record]  # one for each seed, in order
    others: list[Row] = field(default_factory=list)  # of the same command, under other code or other defaults
    superseded: bool = False  # it is one of those

    def __post_init__(self) -> None:
        self.first = max(self.records, key=lambda record: record.used)  # its variant is against today's defaults
        self.done = [record for record in self.records if record.status == "done"]
        self.failed = [record for record in self.records if record.status in ("failed", "diverged")]

    @property
    def variant(self) -> str:
        return " ".join(self.first.variant)

    @property
    def has_outcome(self) -> bool:
        return any(record.status in ("done", "diverged") for record in self.records)

    @property
    def used(self) -> str:
        return self.first.used

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        """Each in its latest version."""
        latest: dict[str, MetricInfo] = {}
        for record in self.done:
            for name, info in record.metrics.items():
                if name not in latest or info.version > latest[name].version:
                    latest[name] = info
        return latest

    @cached_property
    def scores(self) -> dict[str, Spread]:
        values = defaultdict(list)
        for record in self.done:
            for name, score in record.scores.items():
                if record.metrics[name].version == self.metrics[name].version:
                    values[name].append(score)
        return {name: Spread.of(scores) for name, scores in values.items()}

    @property
    def validation(self) -> Spread | None:
        values = [record.validation for record in self.done if record.validation is not None]
        return Spread.of(values) if values else None

    @property
    def train_seconds(self) -> float | None:
        trained = self.done and self.first.kind != "external"
        return Spread.of([record.seconds["train"] for record in self.done]).mean if trained else None

    @property
    def flags(self) -> list[str]:
        return sorted({flag for record in self.done for flag in record.flags})

    @property
    def tier(self) -> int:
        """A flagged row stands below all that are not, and one that is barred below those."""
        return 2 if self.is_barred else int(bool(self.flags))

    def over_seeds(self, spread: Spread) -> Spread:
        """A baseline is not trained, so one seed of it does not spread as a model's seeds do."""
        return replace(spread, std=0.0) if spread.std is None and self.first.kind == "baseline" else spread

    @property
    def is_barred(self) -> bool:
        """From a rank: it copies, or has too few samples."""
        return bool({"copies", "few"} & set(self.flags))


def rows_of(records: Iterable[Record], earlier: bool = False) -> list[Row]:
    """For each command, the row that was last trained or reused. One with no outcome yet hides no other."""
    by_name = defaultdict(list)
    for r in records:
        by_name[r.task, r.data, r.model, r.preset, r.config_id, r.code, r.data_hash, r.published].append(r)
    by_command = defaultdict(list)
    for row in (_row(by_name[name]) for name in sorted(by_name)):
        r = row.first
        variant = tuple(setting for setting in r.variant if not setting.startswith("data.path="))
        by_command[r.task, r.data, r.values_hash, r.preset, r.model, variant, r.published].append(row)
    rows = []
    for command in sorted(by_command):
        shown, *others = sorted(by_command[command], key=lambda row: (row.has_outcome, row.used), reverse=True)
        shown.others = others
        for row in others:
            row.superseded = True
        rows += [shown, *others] if earlier else [shown]
    return _each_baseline_once(rows)


def _each_baseline_once(rows: list[Row]) -> list[Row]:
    """A published baseline gives way to the user's own run of it."""

    def key(row: Row) -> tuple[str, ...]:
        return row.first.task, row.first.data, row.first.values_hash, row.first.model, row.variant

    own = {key(row) for row in rows if row.first.kind == "baseline" and row.done and not row.first.published}
    return [row for row in rows if not (row.first.published and key(row) in own)]


def _row(records: list[Record]) -> Row:
    # The order decides between duplicates, so it must not depend on where the records were found.
    order = sorted(records, key=lambda r: (r.status == "done", r.used, len(r.scores), sorted(r.scores.items())))
    by_seed = {record.seed: record for record in order}
    return Row([by_seed[seed] for seed in sorted(by_seed)])
