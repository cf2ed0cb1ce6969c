"""A table's two columns of node names, and its column of weights."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.table import Table, numbered
from stgan_bench.io.text import plain

ENDS = {
    "source": (
        "source",
        "src",
        "from",
        "FromNodeId",
        "node1",
        "node_a",
        "origin",
        "sender",
        "u",
        "source_id",
        "from_id",
    ),
    "target": (
        "target",
        "dst",
        "to",
        "ToNodeId",
        "node2",
        "node_b",
        "destination",
        "receiver",
        "v",
        "target_id",
        "to_id",
    ),
}
WEIGHTS = ("weight", "value", "count", "amount", "w")
_SIDE = r"from|to|source|target|src|dst|start|end|left|right|first|second|origin|destination|id|\d|^[abijxy]$|[ab]$"


def nodes_of(table: Table, rows: pd.DataFrame, ends: Sequence[str], bipartite: bool | None) -> tuple[NDArray, NDArray]:
    """The nodes' names, and each row's pair of numbers. In a bipartite graph a name begins with its column's."""
    labels = [table.label_cells(rows[end]) for end in ends]
    if bipartite is None and table.has_header and _may_be_two_kinds(ends, labels):
        raise UserError(
            f"{ends[0]} and {ends[1]} share some numbers. If they number different things, such as users and items, "
            "add data.bipartite=true; if the same nodes, data.bipartite=false."
        )
    if bipartite:
        labels = [f"{end} " + cells for end, cells in zip(ends, labels, strict=True)]
    names, pairs = numbered(pd.concat(labels))
    return names, pairs.reshape(2, -1).T


def _may_be_two_kinds(ends: Sequence[str], labels: Sequence[pd.Series]) -> bool:
    """Names such as `user1` and `user2`, or `citing` and `cited`, speak of one kind."""
    first, second = (re.sub(_SIDE, "", plain(end)) for end in ends)
    usual = all(plain(end) in map(plain, names) for end, names in zip(ends, ENDS.values(), strict=True))
    if usual or not (first and second) or first[:3] == second[:3]:
        return False
    distinct = [pd.Series(cells.unique()) for cells in labels]
    return all(cells.str.isdigit().all() for cells in distinct) and bool(distinct[0].isin(distinct[1]).any())


def other_numbers(table: Table, used: Sequence[str]) -> list[str]:
    """The further columns that could hold amounts. Row numbers and ids do not."""
    names = (name for name in table.columns if name not in used and table.kind(table.head[name]) == "number")
    return [name for name in names if not re.search(r"^(index|row|no|column_1|unnamed.*)$|(^|[\W_])id$", name.lower())]


def weight_column(table: Table, used: Sequence[str], order: str) -> str | None:
    """One with a usual name, or else the only other one of numbers."""
    others = other_numbers(table, used)
    if (named := table.find(*WEIGHTS)) or len(others) < 2:
        return named or next(iter(others), None)
    raise UserError(
        f"Any of {', '.join(others)} could be the weight. Name the columns in this order: data.columns=[{order}]"
    )


def weights_in(table: Table, column: pd.Series) -> NDArray:
    weights = table.numbers(column)
    table.refuse(column, ~(weights >= 0), "is not a weight of 0 or more (data.columns= chooses the columns)")
    return weights


def is_mirrored(pairs: NDArray) -> bool:
    """Whether each pair is also listed the other way."""
    size = pairs.max(initial=0) + 1
    return bool(np.isin(pairs @ [size, 1], pairs @ [1, size]).all())
