"""Between a user's table and a model: every column becomes continuous channels, and comes back from them.

So any model of numbers generates categories, static values, missing values, lengths and times, and keeps the rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stgan_bench.io.text import listed
from stgan_bench.tasks.series.column import Column
from stgan_bench.tasks.series.encoding.categories import Category
from stgan_bench.tasks.series.encoding.events import Events
from stgan_bench.tasks.series.encoding.numbers import Number
from stgan_bench.tasks.series.encoding.rows import Channels, Rows
from stgan_bench.tasks.series.encoding.rules import Rule

# `samples` (N, T, D) holds the numbers, all finite. Beside them there may be `categories` (N, T, K), `missing`
# (N, T, D), `lengths` (N,), `times` (N, T) and `labels` (N,).
type Sequences = dict[str, NDArray]


@dataclass(frozen=True)
class Absence:
    """Columns that are missing in the same rows."""

    names: tuple[str, ...]
    static: bool

    def encode(self, rows: Rows) -> Channels:
        missing = np.where(rows.present, np.isnan(rows.numbers[self.names[0]]), np.nan)
        return {f"missing:{self.names[0]}": rows.spread(missing, self.static)}


@dataclass(frozen=True)
class Encoding:
    names: tuple[str, ...]  # of the columns of numbers, in the table's order
    numbers: tuple[Number, ...]
    rules: tuple[Rule, ...]
    categories: tuple[Category, ...]
    absences: tuple[Absence, ...]
    events: Events | None
    uneven: bool  # sequences have lengths of their own
    channels: tuple[Column, ...] = ()
    gaps: bool = False  # in the channels

    def encode(self, rows: Rows) -> Channels:
        parts: list[Number | Category | Absence | Events] = [*self.numbers, *self.categories, *self.absences]
        parts += filter(None, [self.events])
        channels = {name: values for part in parts for name, values in part.encode(rows).items()}
        if self.uneven:
            channels["length:"] = (np.bincount(rows.run) + rows.random.random(rows.run[-1] + 1))[rows.run]
        return channels

    def decode(self, encoded: NDArray, clip: bool = True, long: bool = False) -> Sequences:
        """(N, T, channels). In a `long` series, a column with a trend goes on past its bounds."""
        channels: Channels = {}
        for column, values in zip(self.channels, np.moveaxis(encoded, 2, 0), strict=True):
            free = not clip or (long and column.name.startswith("level:"))
            values = values if free else values.clip(column.low, column.high)
            channels[column.name] = (
                values.mean(1, keepdims=True).repeat(values.shape[1], 1) if column.static else values
            )
        numbers: dict[str, NDArray] = {}
        for number in self.numbers:
            numbers[number.name] = number.decode(channels, numbers, clip and not (long and number.trend))
        found = {"samples": np.stack([numbers[name] for name in self.names], 2)}
        if self.categories:
            found["categories"] = np.stack([category.decode(channels) for category in self.categories], 2)
        if self.absences:
            found["missing"] = np.zeros(found["samples"].shape, bool)
            for absence in self.absences:
                places = list(map(self.names.index, absence.names))
                found["missing"][..., places] = channels[f"missing:{absence.names[0]}"][..., None] >= 1
        if self.uneven:
            found["lengths"] = channels["length:"][:, 0].astype(np.int64).clip(1, encoded.shape[1])
        return found | ({"times": self.events.decode(channels)} if self.events else {})

    def broken(self, sequences: Sequences) -> NDArray:
        """(N, T): the steps at which a rule does not hold."""
        values = dict(zip(self.names, np.moveaxis(shown(sequences), 2, 0), strict=True))
        return np.any([np.zeros(sequences["samples"].shape[:2], bool), *(r.broken(values) for r in self.rules)], 0)

    def category(self, name: str) -> Category | None:
        return next((category for category in self.categories if category.name == name), None)

    @property
    def static(self) -> list[str]:
        numbers = [number.name for number in self.numbers if number.column.static]
        return [category.name for category in self.categories if category.static] + numbers

    def describe(self) -> Iterator[tuple[str, str]]:
        if self.categories:
            yield "categories", listed([f"{each.name} ({len(each.values)} values)" for each in self.categories])
        if pooled := [f"{each.pooled:,} of {each.name}" for each in self.categories if each.pooled]:
            yield "pooled", f"values that are too rare to export: {listed(pooled)}"
        if self.static:
            yield "static", listed(self.static)
        if self.rules:
            yield "rules", listed(list(map(str, self.rules)), 12)


def within(sequences: Sequences) -> NDArray:
    """(N, T): the steps before each sequence's end."""
    count, steps = sequences["samples"].shape[:2]
    return np.arange(steps) < sequences.get("lengths", np.full(count, steps))[:, None]


def shown(sequences: Sequences) -> NDArray:
    """The numbers, with NaN where they are missing and past each sequence's end."""
    return np.where(within(sequences)[..., None] & ~sequences.get("missing", np.False_), sequences["samples"], np.nan)
