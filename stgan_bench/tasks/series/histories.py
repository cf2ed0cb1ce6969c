"""The series that `sample input=FILE` continues, as a model reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.text import listed, plain
from stgan_bench.nn.stationary import LONGEST_HISTORY
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.encoding.rows import Rows
from stgan_bench.tasks.series.windows import SeriesSpec


@dataclass(frozen=True)
class History:
    channels: NDArray  # (H, channels): its last steps
    steps: int
    next_time: float | None
    id: str | None

    def beside(self, continuations: Sequences) -> Sequences:
        count = len(continuations["samples"])
        return {"offsets": np.full(count, self.steps)} | ({"continues": np.full(count, self.id)} if self.id else {})


def histories(spec: SeriesSpec, path: Path, reading: Mapping[str, Any]) -> list[History]:
    """One for each id. The file is read as the training file was."""
    from stgan_bench.sources.timelines import own, roles

    arguments: dict[str, Any] = {"roles": roles.Roles(), "dialect": Dialect(), **reading, "path": path}
    source = own.read(**arguments)
    source, calendar = _with_columns_of(spec, source, path), source.calendar
    if spec.dates and not (calendar and calendar.dated and calendar.step in (None, spec.dates.step)):
        raise UserError(f"{path.name} needs dates, {spec.dates.step:g} seconds apart, as the training data had.")
    rows = Rows.of(source, source.rows, np.ones(len(source.rows), bool))
    encoded = spec.encoding.encode(rows) if spec.encoding else rows.numbers
    channels = np.column_stack([encoded[column.name] for column in spec.encoded.columns])
    found = []
    for last in np.flatnonzero(np.diff(rows.owner, append=-1)):
        steps = int(source.lengths[rows.run[last]])
        recent = channels[last + 1 - min(steps, LONGEST_HISTORY) : last + 1]
        for column, values in zip(spec.encoded.columns, recent.T, strict=True):
            if column.name.startswith("level:"):
                values[-1] = values[~np.isnan(values)][-1] if not np.isnan(values).all() else np.nan
        next_time = rows.times[last] + spec.dates.step if spec.dates and rows.times is not None else None
        found.append(History(recent, steps, next_time, None if source.ids is None else source.ids[rows.owner[last]]))
    low, high = spec.bounds
    trending = {number.name for number in (spec.encoding.numbers if spec.encoding else ()) if number.trend}
    beyond = (np.abs(source.rows[np.diff(rows.owner, append=-1) != 0] - (low + high) / 2) > 0.6 * (high - low)).any(0)
    if names := [name for name, out in zip(source.names, beyond, strict=True) if out and name not in trending]:
        events.note(f"{path.name} ends outside the training range of {listed(names)}, and will jump back into it.")
    return found


def _with_columns_of(spec: SeriesSpec, source: Timeline, path: Path) -> Timeline:
    names = [column.name for column in spec.columns]
    texts = [category.name for category in (spec.encoding.categories if spec.encoding else ())]
    texts = [name for name in texts if source.labels is None or name != spec.layout.label]
    places = {plain(name): place for place, name in enumerate(source.names)}
    words = {plain(name): cells for name, cells in source.texts.items()}
    if lacking := [n for n in names if plain(n) not in places] + [n for n in texts if plain(n) not in words]:
        raise UserError(f"{path.name} lacks the columns {listed(lacking)}, which the training data had.")
    rows = source.rows[:, [places[plain(name)] for name in names]]
    return replace(source, rows=rows, names=names, texts={name: words[plain(name)] for name in texts})
