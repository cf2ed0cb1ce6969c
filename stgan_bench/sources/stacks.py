"""Stacks of square matrices as files: an array, or a table with a row for each non-zero entry."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file
from stgan_bench.io.dialect import Dialect
from stgan_bench.sources.forecasts import read_draws


def write_stack(
    path: Path, count: int, chunks: Iterable[NDArray], columns: Sequence[str], nodes: NDArray, undirected: bool = False
) -> None:
    """The columns name the matrix, the two nodes and the value. An undirected edge is listed once."""
    from stgan_bench.io.export import TABLES, file_kind, write_array, write_table

    def rows() -> Iterator[dict[str, NDArray]]:
        done = 0
        for chunk in chunks:
            index, i, j = np.nonzero(np.triu(chunk) if undirected else chunk)
            yield dict(zip(columns, (done + index, nodes[i], nodes[j], chunk[index, i, j]), strict=True))
            done += len(chunk)

    if file_kind(path, *TABLES, ".npy") == ".npy":
        write_array(path, count, chunks)
    else:
        write_table(path, rows())


def read_edges(
    path: Path, columns: Sequence[str], nodes: NDArray, optional: int = 0
) -> tuple[NDArray, NDArray, NDArray]:
    """A table as `write_stack` writes it: each row's matrix, its two nodes, and its values."""
    import pandas as pd

    from stgan_bench.io.table import Table

    table = Table(path, Dialect())
    needed = columns[: len(columns) - optional]
    if table.has_header and not all(map(table.find, needed)):
        raise UserError(f"{path.name} has the columns {', '.join(table.columns)}; expected {', '.join(needed)}.")
    rows = table.read(table.roles({name: [name] for name in columns}, [], optional))
    which, *ends = (rows[name] for name in rows.columns[:3])
    known = pd.Index(nodes.astype(str))
    pairs = [known.get_indexer(pd.Series(table.labels(end)).str.removeprefix("'")) for end in ends]
    for end, found in zip(ends, pairs, strict=True):
        table.refuse(end, found < 0, "is not one of the data's nodes")
    values = np.array([table.numbers(rows[name]) for name in (which.name, *rows.columns[3:])])
    table.refuse(which, np.isnan(values[: len(columns) - 2 - optional]).any(0), "begins a row with a missing value")
    return values[0], np.column_stack(pairs), values[1:]


def read_stack(
    path: Path, count: int, columns: Sequence[str], nodes: NDArray, undirected: bool = False, first: int | None = None
) -> NDArray:
    """The first `count` matrices. With `first`, each is a particular one, numbered from 0 or from there."""
    shape = (count, len(nodes), len(nodes))
    if is_array_file(path):
        return read_draws(path, shape, ", ".join(columns[:3]), single=False)
    which, pairs, [values] = read_edges(path, columns, nodes)
    if first is None:
        index = np.unique(which, return_inverse=True)[1]
        if index.max() + 1 < count:
            raise UserError(
                f"{path.name} has {index.max() + 1:,} different values of {columns[0]}; expected {count:,}."
            )
    else:
        index = (which - first * (which.max() >= count)).astype(np.int64)
        if index.min() < 0 or index.max() >= count or (which % 1).any():
            raise UserError(
                f"In {path.name}, {columns[0]} runs from {which.min():g} to {which.max():g}; expected the test "
                f"{columns[0]}s, numbered 0 to {count - 1} or {first} to {first + count - 1}."
            )
    stack, kept = np.zeros(shape), index < count
    np.add.at(stack, (index[kept], *pairs[kept].T), values[kept])
    return np.maximum(stack, stack.swapaxes(1, 2)) if undirected else stack
