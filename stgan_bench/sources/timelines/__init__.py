"""Series: rows on an even grid of time, in one piece or in many."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.text import listed, plain
from stgan_bench.sources import Source

if TYPE_CHECKING:
    from stgan_bench.io.table import Table
    from stgan_bench.sources.timelines.roles import Columns

USUAL_WINDOW = 24


@dataclass(frozen=True)
class Layout:
    """How windows are written as a table, so that it looks like the one that was read."""

    id: str = "sequence"
    label: str = "label"
    times: dict[str, list[Any]] = field(default_factory=dict)  # a column that is true of every window, at each step
    dated: bool = False  # it holds ISO dates
    order: tuple[str, ...] = ()
    booleans: tuple[str, ...] = ()  # the features that the file typed so


@dataclass(frozen=True)
class Calendar:
    column: str  # the one that held the time
    dated: bool
    step: float | None  # in seconds or in the column's units; None where steps differ, as months do
    times: NDArray  # (R,): seconds since 1970, or the column's own numbers; NaN in a gap
    local: NDArray  # the same, on the wall's clock
    events: bool = False  # each row has a time of its own, on no grid
    zone: str | None = None  # of the local times, if the user named it

    @classmethod
    def even(cls, start: str, seconds: float, rows: int, column: str = "time") -> Calendar:
        times = np.datetime64(start, "s").astype(np.int64).astype(float) + seconds * np.arange(rows)
        return cls(column, True, seconds, times, times)


@dataclass(frozen=True)
class Origin:
    """The tables that a timeline was read from."""

    tables: Sequence[Table]
    columns: Columns
    places: NDArray  # the timeline's row for each of theirs


@dataclass
class Timeline(Source):
    """Rows lie piece after piece. A piece is unbroken: a gap too long to keep begins another."""

    rows: NDArray  # (R, D), with NaN where a value is missing
    names: list[str]
    lengths: NDArray  # of the pieces
    owners: NDArray | None = None  # each piece's id, counted from 0; None if all are pieces of one series
    labels: NDArray | None = None  # each id's
    ids: NDArray | None = None  # their names
    texts: dict[str, Any] = field(default_factory=dict)  # the text columns, each a Categorical, NaN where empty
    calendar: Calendar | None = None
    layout: Layout = field(default_factory=Layout)
    window: int = USUAL_WINDOW  # the one that suits it
    in_unit_scale: bool = False  # its published scores take it as it is
    graph: NDArray | None = None  # (D, D): how the features are linked, where they are places
    daily_edges: NDArray | None = None  # (E, 3): a row, and two features that are linked in it
    origin: Origin | None = None
    roles: NDArray | None = None  # each row's split, where the source has one of its own
    people: NDArray | None = None  # each id's, where one person has many, as a patient has heartbeats
    rate: float | None = None  # steps in a second, of a signal

    @classmethod
    def of(cls, sequences: Sequence[NDArray], names: Sequence[str] = (), **fields: Any) -> Timeline:
        """Each (T, D) sequence is an id of its own."""
        rows, lengths = np.concatenate(sequences, dtype=np.float64), np.array(list(map(len, sequences)))
        names = list(names) or [f"feature_{index}" for index in range(rows.shape[1])]
        return cls(rows, names, lengths, np.arange(len(lengths)) if len(lengths) > 1 else None, **fields)

    @property
    def row_owners(self) -> NDArray:
        return np.repeat(np.zeros_like(self.lengths) if self.owners is None else self.owners, self.lengths)

    def clock(self) -> NDArray:
        """Each row's local time, in gaps too; or its number, where there is no such column."""
        index = np.arange(float(len(self.rows)))
        if self.calendar is None:
            return index
        known = ~np.isnan(self.calendar.local)
        return np.interp(index, index[known], self.calendar.local[known])

    def shown_times(self) -> NDArray:
        if self.calendar and self.calendar.dated:
            return (self.clock() * 1e6).round().astype("datetime64[us]")
        return self.clock()

    def named(self, names: Sequence[str], setting: str) -> list[int]:
        """The places of these features."""
        places = {plain(name): place for place, name in enumerate(self.names)}
        if absent := [name for name in names if plain(name) not in places]:
            raise unknown(f"column in {setting}", absent[0], self.names)
        return [places[plain(name)] for name in names]

    def columns(self, names: Sequence[str]) -> NDArray:
        """The features that a run was trained on, in its order. A table's column may be empty."""
        reasons = self.origin.columns.left_out if self.origin else {}
        values = {plain(name): np.full(len(self.rows), np.nan) for name, why in reasons.items() if why == "empty"}
        values |= dict(zip(map(plain, self.names), self.rows.T, strict=True))
        if lacking := [name for name in names if plain(name) not in values]:
            raise UserError(f"The input has no numbers for {listed(lacking, 8)}, which the training data had.")
        return np.column_stack([values[plain(name)] for name in names])
