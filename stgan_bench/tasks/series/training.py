"""The training rows as a model gets them, and all that is measured on them for it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.io.text import listed
from stgan_bench.sources.splits import CYCLE
from stgan_bench.tasks.series import lengths
from stgan_bench.tasks.series.column import Measured
from stgan_bench.tasks.series.dates import WEEK, Dates
from stgan_bench.tasks.series.encoding.categories import Category
from stgan_bench.tasks.series.encoding.fitting import Encoded
from stgan_bench.tasks.series.encoding.rows import Rows
from stgan_bench.tasks.series.outline import RECORDS
from stgan_bench.tasks.series.windows import Windows

if TYPE_CHECKING:
    from stgan_bench.tasks.series.data import SeriesData

MEMORY_WEEKS, MEMORY_WINDOWS, LONGEST_MEMORY = 4, 32, 20_160


class Training:
    def __init__(self, data: SeriesData) -> None:
        self.data, cutting, source = data, data.cutting, data.source
        self.blurred = data.own and not cutting.exact_bounds
        self.records = data.owner if data.whole_ids else np.arange(len(data.rows))  # that each row belongs to
        if source.people is not None:
            self.records = source.people[data.owner]
        chosen = data.is_train & data.unpadded
        records = self.records[chosen]
        self.features = [
            Measured.of(name, values, records if self.blurred else None)
            for name, values in zip(data.names, data.seen[chosen].T, strict=True)
        ]
        self.columns, self.encoded = tuple(feature.column for feature in self.features), None
        if cutting.encode:
            rows = Rows.of(source, data.seen, chosen)
            if cutting.drop:
                rows.present &= ~np.isnan(data.seen[chosen]).all(1) | np.isnan(data.rows[chosen]).all(1)
            self.encoded = Encoded.of(
                rows, self.features, records, self.blurred, cutting.rules, source.calendar, data.uneven
            )
        self.channels = self.encoded.measured if self.encoded else self.features

    @property
    def exposes(self) -> bool:
        """Whether what is kept of the data gives single records away."""
        label, people = self.data.label, self.data.source.people
        holders = np.unique([label, people], axis=1)[0] if len(label) and people is not None else label
        rare_label = len(label) > 0 and np.bincount(holders).min() < RECORDS
        return bool(self._has_few_ids or rare_label or any(each.exposes for each in (*self.features, *self.channels)))

    @property
    def exports_ids(self) -> bool:
        """Whether samples carry the static values of single ids."""
        return self.data.own and self._has_few_ids and bool(self.encoded and self.encoded.encoding.static)

    @property
    def _has_few_ids(self) -> bool:
        if (people := self.data.source.people) is not None:
            return len(np.unique(people)) < len(CYCLE)
        return len(self.data.longest) > 1 and not self.data.whole_ids

    @property
    def _categories(self) -> tuple[Category, ...]:
        return self.encoded.encoding.categories if self.encoded else ()

    @cached_property
    def category_codes(self) -> NDArray:
        """(R, K), for the rows of every split."""
        rows = Rows.of(self.data.source, self.data.rows, self.data.piece >= 0)
        latest = np.maximum.accumulate(np.where(self.data.present, np.arange(len(rows.first)), 0))
        return np.column_stack([each.codes(rows.texts[each.name]) for each in self._categories])[latest].astype(np.int8)

    @cached_property
    def times(self) -> NDArray:
        """Of the rows of every split, also in the gaps."""
        calendar, rows = self.data.source.calendar, np.arange(len(self.data.rows))
        assert calendar
        latest = np.maximum.accumulate(np.where(self.data.present, rows, 0))
        return calendar.local[latest] + (rows - latest) * (calendar.step or 0)

    @cached_property
    def dates(self) -> Dates | None:
        calendar, starts = self.data.source.calendar, self.data.starts["train"]
        if not (self.encoded and self.data.cutting.calendar and calendar and calendar.dated and calendar.step):
            return None
        return Dates.of(self.times[starts], self.records[starts], calendar.step, self.data.window)

    @cached_property
    def memory(self) -> int:
        """Some weeks, but no more than half of a typical piece."""
        data, sizes = self.data, self.data.source.lengths
        wanted = max(MEMORY_WEEKS * WEEK / self.dates.step if self.dates else 0, MEMORY_WINDOWS * data.window)
        typical = np.median(sizes[data.piece])
        steps = int(min(wanted, typical / 2, LONGEST_MEMORY, 4 * len(data.rows) / len(sizes)))
        return steps if typical > data.window >= 4 else 0

    def windows(self, device: torch.device) -> Windows:
        data, is_train = self.data, self.data.is_train
        rows = self.encoded.values if self.encoded else data.seen[is_train]
        if data.uneven:
            rows = rows[lengths.mirrored(data.unpadded[is_train].reshape(-1, data.window).sum(1), data.window)]
        parts = {
            "starts": (np.cumsum(is_train) - 1)[data.starts["train"]],
            "labels": data.labels_at(data.starts["train"]),
        }
        if self.blurred:
            outline = np.column_stack([channel.quantiles for channel in self.channels])
            rows, parts["outline"], parts["records"] = rows.clip(*outline[[0, -1]]), outline, self.records[is_train]
        if data.spec.dates:
            parts["times"] = self.times[is_train]
        if self.memory:
            parts["places"] = np.flatnonzero(is_train) + self.memory * data.piece[is_train]
        tensors = {name: torch.as_tensor(part, device=device) for name, part in (parts | {"rows": rows}).items()}
        return Windows(length=data.window, **tensors)

    def describe(self) -> dict[str, str]:
        facts = dict(self.encoded.encoding.describe()) if self.encoded else {}
        if unused := [name for name in self.data.source.texts if all(c.name != name for c in self._categories)]:
            facts["text left out"] = listed(unused) + ", in which most values are too rare to export" * bool(
                self.encoded
            )
        if dates := self.data.spec.dates:
            cycles = {"time of day": dates.daily, "weekday": dates.weekly, "season": dates.yearly}
            facts["calendar"] = ", ".join(name for name, used in cycles.items() if used)
        return facts
