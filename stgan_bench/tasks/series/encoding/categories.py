"""A column of text as one ordered channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench.tasks.series.encoding.rows import Channels, Rows
from stgan_bench.tasks.series.outline import RECORDS, common

MAX_VALUES = 100
OTHER = "(other)"
EXPLAINED = 0.3  # a static category that explains this share of a column's variance sets its scale


@dataclass(frozen=True)
class Category:
    name: str
    values: tuple[str | None, ...]  # in the channel's order; None is an empty cell
    static: bool
    pooled: int = 0  # so many rare ones are `OTHER`, or else count as the commonest
    commonest: int = 0

    @classmethod
    def of(cls, name: str, rows: Rows, records: NDArray) -> Category | None:
        """None for free text, of which most is rare. Values are ordered by the numbers that go with them."""
        names, codes = [*rows.texts[name].categories, None], rows.texts[name].codes.astype(np.int64)
        codes[codes < 0] = len(names) - 1
        counts = np.bincount(codes[rows.present], minlength=len(names))
        kept = common(codes[rows.present], records[rows.present])
        kept = kept[np.argsort(-counts[kept], kind="stable")[:MAX_VALUES]]
        rare = rows.present & ~np.isin(codes, kept)
        if 2 * rare.sum() > counts[:-1].sum() or not len(kept):
            return None
        values = [names[code] for code in kept] + [OTHER] * (len(np.unique(records[rare])) >= RECORDS)
        static = rows.is_static(np.where(rows.present, codes, np.nan))
        found = cls(name, tuple(dict.fromkeys(values)), static, len(np.unique(codes[rare])))
        order = _by_numbers(found.codes(rows.texts[name]), len(found.values), rows)
        return cls(name, tuple(found.values[place] for place in order), static, found.pooled, int(order.argmin()))

    @property
    def channel(self) -> str:
        return f"category:{self.name}"

    def code(self, value: str | None) -> int:
        return next((self.values.index(each) for each in (value, OTHER) if each in self.values), self.commonest)

    def codes(self, cells: Any) -> NDArray:
        return np.array(list(map(self.code, [*cells.categories, None])))[cells.codes]

    def encode(self, rows: Rows) -> Channels:
        return {
            self.channel: rows.spread(np.where(rows.present, self.codes(rows.texts[self.name]), np.nan), self.static)
        }

    def decode(self, channels: Channels) -> NDArray:
        return channels[self.channel].clip(0, len(self.values) - 1).astype(np.int8)


@dataclass(frozen=True)
class Grouping:
    """A column's mean and deviation in each value of a static category. Taken out of the channel and put back on
    decoding, they tie the column to the category, whatever a model learns."""

    category: Category
    means: tuple[float, ...]
    deviations: tuple[float, ...]

    @classmethod
    def best(cls, values: NDArray, rows: Rows, categories: Sequence[Category]) -> Grouping | None:
        given = ~np.isnan(values)
        values, found = values[given].clip(*np.quantile(values[given], [0.01, 0.99])), {}
        for category in (category for category in categories if category.static):
            codes, size = category.codes(rows.texts[category.name])[given], len(category.values)
            owners = np.bincount(np.unique(codes + size * rows.owner[given]) % size, minlength=size)
            if owners.min() >= (RECORDS if len(np.unique(rows.owner)) >= 2 * RECORDS else 1):  # or the run is private
                means = np.bincount(codes, values) / np.bincount(codes)
                variances = np.bincount(codes, (values - means[codes]) ** 2) / np.bincount(codes)
                deviations = np.sqrt(variances + 1e-4 * values.var())
                found[variances[codes].mean()] = cls(category, tuple(means.tolist()), tuple(deviations.tolist()))
        return found[min(found)] if found and min(found) < (1 - EXPLAINED) * values.var() else None

    def of(self, codes: NDArray) -> tuple[NDArray, NDArray]:
        return np.array(self.means)[codes], np.array(self.deviations)[codes]


def _by_numbers(codes: NDArray, count: int, rows: Rows) -> NDArray:
    """Along the direction in which the categories' means differ most, so that neighbours in the channel are alike."""
    standard = (np.nan_to_num((x - np.nanmean(x)) / (np.nanstd(x) or 1)) for x in rows.numbers.values())
    sizes = np.bincount(codes, minlength=count).clip(min=1)
    means = np.array([np.bincount(codes, x, count) / sizes for x in standard])
    direction = np.linalg.svd(means * np.sqrt(sizes), full_matrices=False)[0][:, 0]
    return np.argsort(direction * np.sign(direction[np.abs(direction).argmax()]) @ means, kind="stable")
