"""Records to rows. A row holds each seed once, from one version of the training code and of each metric."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from stgan_bench.record import MetricInfo, Record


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
    outdated: int = 0  # seeds left out, because other code or other defaults trained them

    def __post_init__(self) -> None:
        self.first = self.records[0]
        self.done = [record for record in self.records if record.status == "done"]
        self.failed = [record for record in self.records if record.status in ("failed", "diverged")]

    @property
    def variant(self) -> str:
        return " ".join(self.first.variant)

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


def rows_of(records: Iterable[Record]) -> list[Row]:
    groups = defaultdict(list)
    for r in records:
        variant = tuple(setting for setting in r.variant if not setting.startswith("data.path="))
        groups[r.task, r.data, r.data_hash, r.preset, r.model, variant, r.published].append(r)
    return [_row(groups[key]) for key in sorted(groups)]


def _row(records: list[Record]) -> Row:
    # The order decides between duplicates, so it must not depend on where the records were found.
    records.sort(key=lambda r: (r.started, r.code, r.config_id, sorted(r.scores.items())))
    version = records[-1].code, records[-1].config_id
    current = [record for record in records if (record.code, record.config_id) == version]
    by_seed = {r.seed: r for r in sorted(current, key=lambda r: (r.status == "done", len(r.scores)))}
    return Row([by_seed[seed] for seed in sorted(by_seed)], len({r.seed for r in records} - set(by_seed)))
