"""What holds in every training row: an order between two columns, one that never falls or rises, and a sum."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError, unknown
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.column import Column
from stgan_bench.tasks.series.encoding.rows import Rows

CHANCE = 1e-3  # that independent columns would show any order at all
FEWEST_CHANGES, SCREENED_ROWS = 30, 2000


@dataclass(frozen=True)
class Rule:
    kind: Literal["order", "rising", "falling", "sum"]
    column: str
    plus: tuple[str, ...] = ()  # the terms of a sum, or the one column that is never above it
    minus: tuple[str, ...] = ()
    slack: float = field(default=0.0, compare=False)  # of a sum, for the rounding of its terms

    @override
    def __str__(self) -> str:
        match self.kind:
            case "order":
                return f"{self.plus[0]} <= {self.column}"
            case "sum":
                return " - ".join([f"{self.column} = {' + '.join(self.plus)}", *self.minus])
        return f"{self.column} never {'falls' if self.kind == 'rising' else 'rises'}"

    def total(self, values: Mapping[str, NDArray]) -> NDArray:
        return np.asarray(sum(values[name] for name in self.plus) - sum(values[name] for name in self.minus))

    def solved_for(self, term: str) -> Rule:
        others = tuple(name for name in self.plus if name != term)
        return replace(self, column=term, plus=(self.column, *self.minus), minus=others)

    def broken(self, values: Mapping[str, NDArray]) -> NDArray:
        """At each step. A missing value breaks nothing."""
        own = values[self.column]
        match self.kind:
            case "order":
                return own < values[self.plus[0]]
            case "sum":
                return np.abs(own - self.total(values)) > self.slack
        return np.diff(own if self.kind == "rising" else -own, prepend=np.nan) < 0


def chosen(rows: Rows, columns: Sequence[Column], asked: bool | Sequence[str]) -> tuple[Rule, ...]:
    """Those that are found, with the ones that the user adds, and without those that begin with `not`."""
    if asked is False:
        return ()
    varying = {column.name: column for column in columns if column.high > column.low}
    sums = list(_sums(rows, varying))
    parts = {(rule.column, part) for rule in sums for part in rule.plus}
    orders = [rule for rule in _orders(rows, list(varying)) if (rule.column, rule.plus[0]) not in parts]
    rules = [*sums, *_trends(rows, list(varying)), *orders]
    for text in () if asked is True else asked:
        rule = _parsed(text.removeprefix("not "), {column.name: column for column in columns})
        if text.startswith("not ") and rule not in rules:
            raise UserError(f"'{rule}' is not among the rules that were found: {'; '.join(map(str, rules)) or 'none'}.")
        rules = [other for other in rules if other != rule] + [rule] * (not text.startswith("not "))
    return tuple(rules)


def _trends(rows: Rows, names: Sequence[str]) -> Iterator[Rule]:
    for name in names:
        given = ~np.isnan(rows.numbers[name])
        steps = np.diff(rows.numbers[name][given])[np.diff(rows.run[given]) == 0]
        ups, downs = (steps > 0).sum(), (steps < 0).sum()
        if min(ups, downs) == 0 and max(ups, downs) >= FEWEST_CHANGES:
            yield Rule("rising" if ups else "falling", name)


def _orders(rows: Rows, names: Sequence[str]) -> Iterator[Rule]:
    """An order counts if rows paired at random would often break it. Columns whose ranges lie apart need no rule."""
    screened = some(np.arange(len(rows.first)), SCREENED_ROWS)
    table = np.array([rows.numbers[name][screened] for name in names])
    shuffled = table[..., rows.random.permutation(len(screened))] if names else table
    for high, name in enumerate(names):
        for low in np.flatnonzero(~(table[high] < table).any(1) & (table[high] > table).any(1)).tolist():
            gap = rows.numbers[name] - rows.numbers[names[low]]
            by_chance = (table[high] < shuffled[low]).mean()
            if not (gap < 0).any() and (1 - by_chance) ** _independent(gap, rows) * len(names) ** 2 < CHANCE:
                yield Rule("order", name, (names[low],))


def _independent(values: NDArray, rows: Rows) -> float:
    """How many independent rows an AR(1) series of this length and smoothness is worth."""
    steps = rows.changes(values)[~rows.first]
    roughness = np.square(np.nan_to_num(steps)).mean() / (4 * np.nanvar(values) + 1e-300) if len(steps) else 1
    return max(float((~np.isnan(values)).sum() * min(roughness, 1)), len(np.unique(rows.owner)))


def _sums(rows: Rows, columns: Mapping[str, Column]) -> Iterator[Rule]:
    """Small columns first: each is either new, or a combination of those before it. One with both signs comes last,
    since only it can be a difference and stay in its range."""
    from scipy.linalg import solve_triangular

    numbers = {name: rows.numbers[name] for name in columns if np.isnan(rows.numbers[name]).mean() < 0.5}
    names = sorted(numbers, key=lambda n: (columns[n].low < 0 < columns[n].high, np.nanmean(np.abs(numbers[n]))))
    whole = np.flatnonzero(~np.any([np.isnan(numbers[name]) for name in names], 0))
    if len(whole) < FEWEST_CHANGES + len(names):
        return
    screened, basis = some(whole, SCREENED_ROWS + len(names)), list[str]()
    axes, factor = np.zeros((len(names), len(screened))), np.zeros((len(names), len(names)))  # a QR decomposition
    for name in names:
        own, count = numbers[name][screened] - numbers[name][screened].mean(), len(basis)
        along = axes[:count] @ own
        signs = solve_triangular(factor[:count, :count], along).round() if count else along
        plus, minus = (tuple(n for n in columns if n in np.array(basis)[signs == sign]) for sign in (1, -1))
        rule = _sum(name, plus, minus, columns)
        exact = replace(rule, slack=10.0 ** -columns[name].decimals / 100)
        if plus and not exact.broken(rows.numbers).any():
            yield exact
        elif plus and own.std() > 3 * rule.slack and not rule.broken(rows.numbers).any():
            yield rule
        elif (size := np.linalg.norm(rest := own - along @ axes[:count])) > 1e-9 * np.linalg.norm(own):
            axes[count], factor[:count, count], factor[count, count] = rest / size, along, size
            basis.append(name)


def _sum(name: str, plus: tuple[str, ...], minus: tuple[str, ...], columns: Mapping[str, Column]) -> Rule:
    slack = math.fsum(10.0 ** -columns[term].decimals / 2 for term in (name, *plus, *minus))
    return Rule("sum", name, plus, minus, 1.001 * slack)


def _parsed(text: str, columns: Mapping[str, Column]) -> Rule:
    def named(word: str) -> str:
        if word.strip() not in columns:
            raise unknown("column of numbers in data.rules", word.strip(), columns)
        return word.strip()

    if found := re.fullmatch(r"(.+) never (falls|rises)", text):
        return Rule("rising" if found[2] == "falls" else "falling", named(found[1]))
    if found := re.fullmatch(r"(.+)([<>])=(.+)", text):
        low, high = (found[1], found[3]) if found[2] == "<" else (found[3], found[1])
        return Rule("order", named(high), (named(low),))
    if found := re.fullmatch(r"(.+?)=(.+)", text):
        added, *taken = found[2].split(" - ")
        terms = set(map(named, added.split("+"))), set(map(named, taken))
        plus, minus = (tuple(name for name in columns if name in side) for side in terms)
        return _sum(named(found[1]), plus, minus, columns)
    raise UserError(f"Cannot read the rule '{text}'. Write 'a <= b', 'a never falls', 'a never rises' or 'c = a + b'.")
