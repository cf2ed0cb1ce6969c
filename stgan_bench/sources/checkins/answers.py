"""Rankings made elsewhere: for each test week, some users or places, with the best one first."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.io.dialect import Dialect
from stgan_bench.io.table import Table
from stgan_bench.sources.checkins.weeks import numbers_of


def read_lists(path: Path, column: str, weeks: NDArray, names: tuple[str, ...], top: int) -> NDArray:
    """(weeks, top), padded with −1. The rows give the order, unless there is a column `rank`."""
    rows = (table := Table(path, Dialect(), ["week", column])).read()
    if rank := table.find("rank"):
        rows = rows.iloc[np.argsort(table.numbers(rows[rank]), kind="stable")]
    of_week, cells = rows[table.require("week")], rows[table.require(column)]
    week, chosen = table.numbers(of_week), numbers_of(table.labels(cells), names)
    table.refuse(of_week, ~np.isin(week, weeks), "is not a week of test.csv, which `stgan-bench data out=` writes")
    table.refuse(cells, chosen == len(names), f"is not a {column} of train.csv")
    lists: dict[int, dict[int, None]] = {number: {} for number in weeks}  # ordered, and without repeats
    for number, each in zip(week, chosen, strict=True):
        lists[number][each] = None
    return np.array([[*each, *[-1] * top][:top] for each in lists.values()])
