"""A column of numbers as channels. Its variable is changed so that its rules hold whatever a model generates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from stgan_bench.tasks.series.column import Column
from stgan_bench.tasks.series.encoding.categories import Category, Grouping
from stgan_bench.tasks.series.encoding.rows import Channels, Rows
from stgan_bench.tasks.series.encoding.rules import Rule

OFTEN = 0.1  # a lowest value that this share of the rows have is a state of its own, such as no rain
FEW_CODES = 8  # more than these are whole numbers rather than states


@dataclass(frozen=True)
class Number:
    """Its main channel is its step if it has a trend, or its distance from the columns that bound it, or else itself.
    A total has no channel."""

    column: Column
    above: tuple[str, ...] = ()  # columns that are decoded before it
    below: tuple[str, ...] = ()
    trend: int = 0  # 1 if it never falls, −1 if it never rises
    total: Rule | None = None
    relative: bool = False  # to those bounds. Otherwise it is only clipped to them
    floor: float | None = None  # of its main channel, where that is often reached
    depth: float = 0.0  # those rows are spread so far below it
    grouping: Grouping | None = None

    @classmethod
    def all_of(
        cls, rows: Rows, columns: Sequence[Column], rules: Sequence[Rule], categories: Sequence[Category]
    ) -> tuple[Number, ...]:
        """In the order of decoding: static columns, terms of sums, their totals, trends, and the rest from below."""
        trends = {rule.column: 1 if rule.kind == "rising" else -1 for rule in rules if not rule.plus}
        orders = {(rule.plus[0], rule.column) for rule in rules if rule.kind == "order"}
        bound, totals = {*trends, *(column.name for column in columns if column.static)}, {}
        for rule in (rule for rule in rules if rule.kind == "sum"):
            free = [name for name in rule.plus if name not in bound]
            if rule.column in bound and free:  # a total that has a rule of its own cannot be left to its terms
                orders |= {(name, rule.column) for name in rule.plus if not rule.minus and name != free[-1]}
                rule = rule.solved_for(free[-1])
            totals[rule.column] = rule
        terms = {name for rule in totals.values() for name in (*rule.plus, *rule.minus)}

        def turn(column: Column) -> tuple[bool | float, ...]:
            name, mean = column.name, np.nanmean(rows.numbers[column.name])
            early = column.static and name not in totals
            return not early, name not in terms, name not in totals, name in totals, name not in trends, mean

        numbers: dict[str, Number] = {}
        for column in sorted(columns, key=turn):
            name, total = column.name, totals.get(column.name)
            above = tuple(other for other in numbers if (other, name) in orders)
            below = tuple(other for other in numbers if (name, other) in orders)
            total = total if total and numbers.keys() >= {*total.plus, *total.minus} else None
            number = cls(column, above, below, trends.get(name, 0), total).relative_if_it_pays(rows).with_floor(rows)
            is_plain = (
                not (number.is_derived or 0 < len(column.codes) <= FEW_CODES or column.static) and number.floor is None
            )
            grouping = Grouping.best(rows.numbers[name], rows, categories) if is_plain else None
            numbers[name] = replace(number, grouping=grouping)
        return tuple(numbers.values())

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_derived(self) -> bool:
        return bool(self.trend or self.relative or self.total)

    @property
    def is_coded(self) -> bool:
        return len(self.column.codes) > 1 and not (self.is_derived or self.grouping)

    def relative_if_it_pays(self, rows: Rows) -> Number:
        """Not where the distance would hide a floor of its own, or vary far more, or be missing more often."""
        if self.trend or self.total or not (self.above or self.below):
            return self
        own, distance = rows.numbers[self.name], (relative := replace(self, relative=True))._main(rows)
        is_known = np.isnan(distance).mean() <= np.isnan(own).mean() + 0.05
        pays = is_known and (own <= self.column.low).mean() < OFTEN and np.nanstd(distance) < 1.5 * np.nanstd(own)
        return relative if pays else self

    def with_floor(self, rows: Rows) -> Number:
        main, floor = self._main(rows), 0.0 if self.is_derived else self.column.low
        if self.total or self.is_coded or (main <= floor).sum() < OFTEN * (~np.isnan(main)).sum():
            return self
        if not (main > floor).any():
            return self
        return replace(self, floor=floor, depth=float(f"{np.median(main[main > floor] - floor):.0e}"))  # one digit

    def _main(self, rows: Rows) -> NDArray:
        own = rows.numbers[self.name]
        if self.trend:
            return (self.trend * rows.changes(own)).clip(min=0)
        if self.relative and self.above:
            return (own - reduce(np.fmax, map(rows.numbers.__getitem__, self.above))).clip(min=0)
        if self.relative:
            return (reduce(np.fmin, map(rows.numbers.__getitem__, self.below)) - own).clip(min=0)
        return own

    def encode(self, rows: Rows) -> Channels:
        if self.total:
            return {}
        main, static = self._main(rows), self.column.static
        if self.is_coded:
            main = rows.spread(np.where(np.isnan(main), np.nan, self.column.nearest_code(main)), static)
        elif self.floor is not None:
            state = rows.spread(np.where(np.isnan(main), np.nan, main > self.floor), static)
            main = np.where(state < 1, self.floor - self.depth * (1 - state), main)
        elif self.grouping:
            mean, deviation = self.grouping.of(self.grouping.category.codes(rows.texts[self.grouping.category.name]))
            main = (main - mean) / deviation
        level = {f"level:{self.name}": rows.numbers[self.name]} if self.trend else {}
        return {f"number:{self.name}": rows.throughout(main) if static else main} | level

    def decode(self, channels: Channels, earlier: Mapping[str, NDArray], clip: bool) -> NDArray:
        if self.total:
            return self.total.total(earlier).round(self.column.decimals)
        main = channels[f"number:{self.name}"]
        if self.is_coded:
            main = np.array(self.column.codes)[main.astype(int).clip(0, len(self.column.codes) - 1)]
        elif self.grouping:
            mean, deviation = self.grouping.of(self.grouping.category.decode(channels))
            main = mean + deviation * main
        main = main.clip(min=0 if self.is_derived else self.floor)
        lowest = reduce(np.maximum, map(earlier.__getitem__, self.above), np.array(-np.inf))
        highest = reduce(np.minimum, map(earlier.__getitem__, self.below), np.array(np.inf))
        if self.trend:
            main = channels[f"level:{self.name}"][..., :1] + self.trend * (main.cumsum(-1) - main[..., :1])
            main = main.clip(min=0 if self.column.low >= 0 else None)
        elif self.is_derived:
            main = lowest + main if self.above else highest - main
        unit = 10.0**self.column.decimals  # a bound with more decimals is rounded inwards
        bounds = np.ceil((lowest * unit).round(6)) / unit, np.floor((highest * unit).round(6)) / unit
        column = self.column if clip or not self.trend else replace(self.column, codes=())
        return column.conform(main, clip).clip(*bounds)

    def channel_for(self, value: float) -> tuple[float, float] | None:
        """The range of its main channel that decodes to this value, unless that depends on other columns."""
        if self.is_coded:
            code = float(self.column.nearest_code(np.array(value)))
            return code, code + 1
        return None if self.is_derived else (value - self.depth * (value == self.floor), value)
