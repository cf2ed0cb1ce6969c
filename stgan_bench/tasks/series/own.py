"""Users' own series: one long table, many sequences by an id column, or an array."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, override

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveFloat

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.download import PublicFile
from stgan_bench.io.table import Kind, Table, plain
from stgan_bench.tasks.series.clock import Clock
from stgan_bench.tasks.series.data import USUAL_WINDOW, Cutting, SeriesData
from stgan_bench.tasks.series.windows import Layout

IDS = ("sequence", "sequence_id", "series", "series_id", "unique_id", "id")
TIMES = ("time", "timestamp", "step", "time_step", "t", "year", "date", "datetime")
ROW_NUMBERS = ("index", "idx", "row", "no", "nr", "id", "#", "unnamed:0", "column1")
MAX_LABELS, MAX_VALUES = 100, 200_000_000


class Roles(BaseModel):
    id: str | None = None
    time: Names = []  # one column, or a date and a time of day
    label: str | None = None
    features: Names = []
    step: Literal["row"] | PositiveFloat | str | None = None  # `row` takes the rows as evenly spaced
    duplicates: Literal["refuse", "mean"] = "refuse"


class OwnSeries(SeriesData):
    own = True

    def __init__(self, path: Path, cutting: Cutting, roles: Roles, dialect: Dialect) -> None:
        self.facts: dict[str, str] = {}
        if is_array_file(path):
            self._from_array(path, cutting, dialect)
        else:
            self._from_table(Table(path, dialect), cutting, roles)

    @override
    def describe(self) -> dict[str, str]:
        lows = [column.low for column in self.spec.columns]
        codes = [low for low in lows if low < 0 and (lows.count(low) > 1 or low in (-99, -999, -9999))]
        doubt = f"{codes[0]:g} is the lowest value of {lows.count(codes[0])} columns" if codes else ""
        advice = {"check": f"{doubt}. If it stands for a missing one, add data.missing={codes[0]:g}"} if codes else {}
        return self.facts | super().describe() | advice

    def _from_array(self, path: Path, cutting: Cutting, dialect: Dialect) -> None:
        array = read_array(path)
        if not 1 <= array.ndim <= 3 or not array.size or np.isinf(array).any():
            raise UserError(
                f"{path.name} has shape {array.shape}; expected (N, T, D) or (T, D), with no infinite value."
            )
        array[np.isin(array, pd.to_numeric(dialect.missing, errors="coerce"))] = np.nan
        if array.ndim == 3:
            cutting = cutting.model_copy(update={"window": cutting.window or max(array.shape[1], 2)})
        sequences = list(array) if array.ndim == 3 else [array.reshape(len(array), -1)]
        super().__init__(sequences, [f"feature_{index}" for index in range(sequences[0].shape[1])], cutting)

    def _from_table(self, table: Table, cutting: Cutting, roles: Roles) -> None:
        rows = table.read()
        kinds = {name: table.kind(rows[name]) for name in table.columns}
        label = table.require(roles.label) if roles.label else None
        id_ = table.require(roles.id) if roles.id else table.find(*IDS)
        id_ = id_ if roles.id or (id_ and rows[id_].duplicated().any()) else None
        times = list(map(table.require, roles.time)) or _time_columns(table, kinds)
        features, left_out = _features(table, rows, kinds, [id_, label, *times], roles.features)

        sequence = table.numbered(rows[id_])[1] if id_ else np.zeros(len(rows), int)
        clock = Clock.of(table, rows, times, sequence, roles.step, roles.duplicates)
        window = cutting.window or int(np.clip(np.bincount(sequence).max(), 2, USUAL_WINDOW) if id_ else USUAL_WINDOW)
        pieces, owners = _on_the_grid(np.column_stack(list(features.values())), sequence, clock.position, window)
        labels = _labels(table, rows[label], sequence)[owners] if label else None

        layout = Layout(id_ or _unused("sequence", table), label or "label", clock.first(window), clock.dated)
        layout = layout if times else replace(layout, times={_unused("step", table): list(range(window))})
        order = tuple(name for name in table.columns if name in (id_, label, *times, *features))
        self.facts = {"time": clock.description}
        if id_:
            self.facts["sequences"] = f"{sequence.max() + 1:,}, by {id_}"
        if left_out:
            self.facts["left out"] = ", ".join(f"{name} ({why})" for name, why in left_out.items())
        cutting = cutting.model_copy(update={"window": window})
        super().__init__(pieces, list(features), cutting, labels, replace(layout, order=order), independent=bool(id_))


class PublicTable(OwnSeries):
    """A published file that is read as a user's would be."""

    own = False

    def __init__(self, file: PublicFile, missing: Names, cutting: Cutting) -> None:
        super().__init__(file.fetch(), cutting, Roles(), Dialect(missing=missing))


def _unused(name: str, table: Table) -> str:
    return _unused(f"synthetic_{name}", table) if table.find(name) else name


def _time_columns(table: Table, kinds: dict[str, Kind]) -> list[str]:
    dates, clocks = ([name for name, kind in kinds.items() if kind == wanted][:1] for wanted in ("time", "clock"))
    named = table.find(*TIMES)
    return dates + clocks or ([named] if named and kinds[named] != "empty" else [])


def _features(
    table: Table, rows: pd.DataFrame, kinds: dict[str, Kind], taken: list[str | None], wanted: list[str]
) -> tuple[dict[str, NDArray], dict[str, str]]:
    """The features' values by name, and why each other column is left out."""
    chosen, features, left_out = set(map(table.require, wanted)), {}, {}
    for name, kind in kinds.items():
        if name in taken:
            continue
        if name not in chosen and (chosen or kind != "number"):
            left_out[name] = "not chosen" if chosen else {"time": "dates", "clock": "times"}.get(kind, kind)
            continue
        values = table.numbers(rows[name])
        steps, named_so = np.diff(np.sort(values)), table.has_header and plain(name) in ROW_NUMBERS
        counts = (
            (steps >= 1).all() and not (values % 1).any()
            if named_so
            else name == table.columns[0] and (steps == 1).all()
        )
        if counts and not chosen:
            left_out[name] = "row numbers"
        elif not chosen and np.isnan(values).all():
            left_out[name] = "empty"
        else:
            features[name] = values
    if not features:
        raise UserError(
            f"{table.name} has no column of numbers: "
            + ", ".join(f"'{name}' is {why}" for name, why in left_out.items())
        )
    return features, left_out


def _labels(table: Table, column: pd.Series, sequence: NDArray) -> NDArray:
    labels = table.labels(column)
    first = labels[np.unique(sequence, return_index=True)[1]]
    table.refuse(column, labels != first[sequence], "is a second label for its sequence, which can have only one")
    if not 2 <= len(set(first)) <= MAX_LABELS:
        raise UserError(f"'{column.name}' has {len(set(first)):,} different labels; 2 to {MAX_LABELS} are possible.")
    return first


def _on_the_grid(values: NDArray, sequence: NDArray, position: NDArray, window: int) -> tuple[list[NDArray], NDArray]:
    """Rows at their steps, with NaN at the steps between, and each piece's sequence. A gap as long as a window
    ends a piece. Rows that share a step are averaged."""
    order = np.lexsort([position, sequence])
    steps = np.diff(position[order], prepend=0)
    new = (np.diff(sequence[order], prepend=-1) != 0) | (steps > window)
    place = np.cumsum(np.where(new, 1, steps)) - 1
    if place[-1] * values.shape[1] > MAX_VALUES:
        raise UserError(
            f"At this step the series has {place[-1]:,} rows, past the limit of {MAX_VALUES:,} values. Raise data.step."
        )
    filled = pd.DataFrame(values[order]).groupby(place).mean().reindex(range(place[-1] + 1)).to_numpy()
    return np.split(filled, place[new][1:]), sequence[order][new]
