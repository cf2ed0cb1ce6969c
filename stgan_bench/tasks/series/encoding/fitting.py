"""An encoding, found in the training rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stgan_bench.sources.timelines import Calendar
from stgan_bench.tasks.series.column import Measured
from stgan_bench.tasks.series.encoding import Absence, Encoding, rules
from stgan_bench.tasks.series.encoding.categories import Category
from stgan_bench.tasks.series.encoding.events import Events
from stgan_bench.tasks.series.encoding.numbers import Number
from stgan_bench.tasks.series.encoding.rows import Rows
from stgan_bench.tasks.series.outline import RECORDS


@dataclass
class Encoded:
    encoding: Encoding
    values: NDArray  # (R, channels)
    measured: list[Measured]  # each channel

    @classmethod
    def of(
        cls,
        rows: Rows,
        features: Sequence[Measured],
        records: NDArray,
        blurred: bool,
        asked_rules: bool | Sequence[str],
        calendar: Calendar | None,
        uneven: bool,
    ) -> Encoded:
        whose = records if blurred else None
        columns = [replace(f.column, static=rows.is_static(rows.numbers[f.column.name])) for f in features]
        found = rules.chosen(rows, columns, asked_rules)
        categories = tuple(filter(None, (Category.of(name, rows, records) for name in rows.texts)))
        encoding = Encoding(
            tuple(rows.numbers),
            Number.all_of(rows, columns, found, categories),
            found,
            categories,
            _absences(rows),
            Events.of(calendar.column, rows, calendar.dated, whose) if calendar and calendar.events else None,
            uneven,
        )
        channels, known = encoding.encode(rows), {f"number:{each.column.name}": each for each in features}
        measured = []
        for name, values in channels.items():
            unchanged = name in known and values is rows.numbers[known[name].column.name]
            each = known[name] if unchanged else Measured.of(name, values, whose)
            column = replace(each.column, name=name, codes=(), static=rows.is_static(values))
            measured.append(replace(each, column=column))
        values = np.column_stack(list(channels.values()))
        encoding = replace(encoding, channels=tuple(m.column for m in measured), gaps=bool(np.isnan(values).any()))
        return cls(encoding, values, measured)


def _absences(rows: Rows) -> tuple[Absence, ...]:
    groups = defaultdict(list)
    for name, values in rows.numbers.items():
        if (missing := np.isnan(values) & rows.present).sum() >= RECORDS:
            groups[np.packbits(missing).tobytes()].append(name)
    return tuple(
        Absence(tuple(names), rows.is_static(np.where(rows.present, np.isnan(rows.numbers[names[0]]), np.nan)))
        for names in groups.values()
    )
