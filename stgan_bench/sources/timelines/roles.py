"""What each column of a table of series is: the id, the time, the label, a feature, or none of these."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, PositiveFloat

from stgan_bench.errors import UserError
from stgan_bench.io import cells
from stgan_bench.io.dialect import Names
from stgan_bench.io.table import Kind, Table
from stgan_bench.io.text import plain

IDS = ("sequence", "sequence_id", "series", "series_id", "unique_id", "id")
TIMES = ("time", "timestamp", "step", "time_step", "time_idx", "t", "ds", "year", "date", "datetime")
PARTS = ("year", "month", "day", "hour", "minute", "second")
VARIABLES = ("variable", "parameter", "metric", "measure", "measurement", "feature", "channel", "signal", "tag")
ROW_NUMBERS = ("index", "idx", "row", "no", "nr", "id", "#", "unnamed:0", "column1")
MAX_LABELS = 100


class Roles(BaseModel):
    """What the user says. The rest is read off the table."""

    id: Names = []
    time: Names = []  # one column; a date and a time of day; or the year, the month and so on
    label: str | None = None
    features: Names = []
    variable: str | None = None  # in a long table, the column that names each value's feature
    rows: Literal["steps", "sequences"] | None = None
    timezone: str | None = None
    step: Literal["row", "events"] | PositiveFloat | str | None = None  # of the two words, `events` keeps the times
    duplicates: Literal["refuse", "mean"] = "refuse"


@dataclass
class Columns:
    ids: list[str]
    times: list[str]
    label: str | None
    variable: str | None
    features: list[str]  # in a long table, the one that holds the values
    left_out: dict[str, str]  # of the features, with the reason

    @property
    def texts(self) -> list[str]:
        """With the parts of a compound id, such as a store and an item: many ids share each."""
        return [name for name, why in self.left_out.items() if why == "text"] + self.ids * (len(self.ids) > 1)

    @classmethod
    def of(cls, table: Table, rows: pd.DataFrame, roles: Roles) -> Columns:
        kinds = {name: table.kind(rows[name]) for name in table.columns}
        label = table.require(roles.label) if roles.label else None
        usual = table.find(*IDS)
        ids = list(map(table.require, roles.id)) or [name for name in [usual] if name and rows[name].duplicated().any()]
        times = list(map(table.require, roles.time)) or _time_columns(table, rows, kinds, ids)
        variable = table.require(roles.variable) if roles.variable else table.find(*VARIABLES)
        if variable and not roles.variable and (variable in (label, *ids) or not _repeats(rows, ids, times, variable)):
            variable = None
        free = {name: kind for name, kind in kinds.items() if name not in (label, variable, *ids, *times)}
        if variable:
            features = [_value_column(table, free, roles)]
            return cls(
                ids, times, label, variable, features, {name: "not a value" for name in free if name not in features}
            )
        chosen = set(map(table.require, roles.features))
        reasons = {
            name: "not chosen" if chosen else _why_not(table, rows, name, kind, ids)
            for name, kind in free.items()
            if name not in chosen
        }
        left_out = {name: why for name, why in reasons.items() if why}
        left_out |= {name: "text" for name in free if name in chosen and free[name] == "text"}
        if len(left_out) == len(free):
            said = ", ".join(f"'{name}' is {why}" for name, why in left_out.items())
            raise UserError(f"{table.name} has no column of numbers: {said or 'it has only ids and times'}")
        return cls(ids, times, label, None, [name for name in free if name not in left_out], left_out)


def _repeats(rows: pd.DataFrame, ids: Sequence[str], times: Sequence[str], column: str) -> bool:
    """Whether rows with the same time mostly differ in this column."""
    if not times:
        return False
    return rows.duplicated([*ids, *times, column]).sum() < rows.duplicated([*ids, *times]).sum() / 2


def _time_columns(table: Table, rows: pd.DataFrame, kinds: dict[str, Kind], ids: Sequence[str]) -> list[str]:
    dates, clocks, durations = (
        [name for name in kinds if kinds[name] == kind][:1] for kind in ("time", "clock", "duration")
    )
    parts = [found if (found := table.find(part)) and kinds[found] == "number" else "" for part in PARTS]
    first = table.columns[0]
    if not dates and kinds[first] == "number" and first not in ids and not table.has_header:
        dates = [first] * (cells.compact_dates(pd.Series(table.numbers(rows[first]))) is not None)
    if dates and not clocks and parts[3] and _repeats(rows, ids, dates, parts[3]):
        return dates + [name for name in parts[3:] if name]
    if not dates and parts[0] and (within := parts[1] or table.find("quarter")):
        return [parts[0], within, *takewhile(bool, parts[2:])]
    named = table.find(*TIMES)
    return dates + clocks or ([named] if named and kinds[named] != "empty" else durations)


def _value_column(table: Table, free: dict[str, Kind], roles: Roles) -> str:
    numbers = [name for name, kind in free.items() if kind == "number" and plain(name) not in ROW_NUMBERS]
    if value := table.find(*roles.features, "value", "values", "reading") or (len(numbers) == 1 and numbers[0]):
        return value
    raise UserError(f"{table.name} is a long table. Name the column of its values with data.features=")


def _why_not(table: Table, rows: pd.DataFrame, name: str, kind: Kind, ids: Sequence[str]) -> str | None:
    if kind != "number":
        return {"time": "dates", "clock": "times", "duration": "durations"}.get(kind, kind)
    named_so = table.has_header and plain(name) in ROW_NUMBERS
    if not (named_so or name == table.columns[0] or table.dialect.missing):
        return None
    values = pd.Series(table.numbers(rows[name]), rows.index)
    if values.isna().all():
        return "empty"
    # Row numbers run through the file, or start again in each sequence.
    ordered = values.sort_values()
    for steps in (ordered.diff(), ordered.groupby([rows[id_] for id_ in ids] or np.zeros(len(rows))).diff()):
        steps = steps.dropna()
        if (
            len(steps)
            and not (values % 1).any()
            and ((steps >= 1) if named_so else (steps == 1) & (name == table.columns[0])).all()
        ):
            return "row numbers"
    return None
