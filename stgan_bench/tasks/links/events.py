"""Time-stamped edges from a table, and their sums in steps of time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.durations import seconds, spelled
from stgan_bench.io.edges import END_NAMES, numbered_nodes
from stgan_bench.tasks.links.snapshots import Binning

type Step = PositiveFloat | str  # in the time column's units, or a duration such as 1h
NAMES = END_NAMES | {
    "time": ("time", "timestamp", "unixts", "date", "datetime", "snapshot", "t"),
    "weight": ("weight", "value", "count", "amount", "w"),
}
ROUND_STEPS = (0.01, 0.1, 1, 10, 60, 600, 3600, 6 * 3600, 86_400, 7 * 86_400, 28 * 86_400)
MAX_VALUES, USUAL_SNAPSHOTS = 200_000_000, 200


@dataclass(frozen=True)
class Events:
    columns: list[str]
    names: NDArray
    pairs: NDArray
    time: NDArray
    weight: NDArray

    @classmethod
    def read(cls, path: Path, columns: Sequence[str], dialect: Dialect) -> Events:
        from stgan_bench.io.table import Table

        table = Table(path, dialect)
        if not (columns or table.has_header or len(table.columns) == 3):
            raise UserError(
                f"{table.name} has no header to say which column is the time. Name them in this order: "
                "data.columns=[source,target,time,weight], as in [column_1,column_2,column_4,column_3]."
            )
        columns = table.roles(NAMES, columns, optional=1)
        rows = table.read(columns)
        time = table.instants(rows[columns[2]])
        weight = table.numbers(rows[columns[-1]]) if len(columns) == len(NAMES) else np.ones(len(rows))
        table.refuse(rows[columns[-1]], ~(weight >= 0), "is not a weight of 0 or more")
        return cls(columns, *numbered_nodes(table, rows, columns[:2]), time, weight)

    def binning(self, step: Step | None, dialect: Dialect) -> Binning:
        """By default the times' own step, if they number snapshots; otherwise a round one that gives at most 200."""
        distinct, columns = np.unique(self.time), self.columns
        if step:
            return Binning(columns, seconds(step), distinct[0], dialect)
        if len(distinct) < 2:
            raise UserError("All the edges have the same time.")
        gaps, span = np.diff(distinct), np.ptp(distinct)
        if not span / gaps.min() < 2 * len(distinct) < len(self.time):
            round_step = next((s for s in ROUND_STEPS if span / s < USUAL_SNAPSHOTS), span / (USUAL_SNAPSHOTS - 1))
            return Binning(columns, round_step, distinct[0] // round_step * round_step, dialect)
        # Months differ in length, so each time sits in the middle of a step of their mean.
        mean = span / np.round(gaps / np.median(gaps[gaps < 1.5 * gaps.min()])).sum()
        return Binning(columns, mean, distinct[0] - mean / 2, dialect)

    def bins(self, binning: Binning) -> tuple[NDArray, int]:
        index = np.floor((self.time - binning.origin) / binning.step + 1e-9).astype(np.int64)
        return index - index.min(), int(np.ptp(index)) + 1

    def snapshots(self, binning: Binning, names: Sequence[str]) -> NDArray:
        """Among the named nodes."""
        (index, count), nodes = self.bins(binning), len(names)
        if count * nodes**2 > MAX_VALUES:
            raise UserError(
                f"{count:,} snapshots of {nodes:,} nodes would need {count * nodes**2 * 8 / 2**30:,.1f} GB. "
                f"Keep the most active with data.nodes={min(int((MAX_VALUES / count) ** 0.5), 200)}, or raise "
                "data.step."
            )
        number = {name: node for node, name in enumerate(names)}
        i, j = np.array([number.get(name, -1) for name in self.names])[self.pairs].T
        kept, directed = (i >= 0) & (j >= 0) & (i != j), np.zeros((count, nodes, nodes))
        np.add.at(directed, (index[kept], i[kept], j[kept]), self.weight[kept])
        return (directed + directed.swapaxes(1, 2)).round(9)

    def describe(self, binning: Binning, names: Sequence[str]) -> dict[str, str]:
        among = np.isin(self.names, names)[self.pairs].all(1).sum()
        unit = f" ({spelled(binning.step)}, if the times are dates or seconds)" if binning.step >= 60 else ""
        return {
            "columns": ", ".join(f"{role}: {name}" for role, name in zip(NAMES, self.columns, strict=False)),
            "edges": f"{among:,} of {len(self.time):,} kept, and summed in steps of {binning.step:,.10g}{unit}",
            "nodes": f"{len(names):,} of {len(self.names):,} kept",
        }
