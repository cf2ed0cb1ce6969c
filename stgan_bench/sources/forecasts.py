"""Forecasts made elsewhere: an array with the draws first, or a table with a row for each draw of each value."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect


def read_draws(path: Path, shape: tuple[int, ...], axes: str, single: bool = True) -> NDArray:
    return _fitted(read_array(path), path, shape, axes, single)


def read_forecasts(
    path: Path, shape: tuple[int, ...], axes: str, keys: Mapping[str, NDArray], values: Sequence[str]
) -> NDArray:
    """In a table, `keys` name each row of one draw, in the array's order, and `sample` tells the draws apart."""
    if is_array_file(path):
        return read_draws(path, shape, axes)
    import pandas as pd

    from stgan_bench.io.table import Table

    table = Table(path, Dialect())
    rows = table.read()
    readers: dict[str, Callable[[pd.Series], Any]] = {"U": table.labels, "M": table.times}
    given = [
        np.asarray(readers.get(key.dtype.kind, table.numbers)(rows[table.require(name)])) for name, key in keys.items()
    ]
    place = pd.MultiIndex.from_arrays(list(keys.values())).get_indexer(pd.MultiIndex.from_arrays(given))
    if (place < 0).any():
        stray = ", ".join(f"{name} {values[place.argmin()]}" for name, values in zip(keys, given, strict=True))
        raise UserError(f"{path.name}, row {rows.index[place.argmin()]}: {stray} is not a future step of a test scene.")
    column = table.find("sample")
    draw = np.unique(table.numbers(rows[column]), return_inverse=True)[1] if column else np.zeros(len(rows), int)
    size = int(np.prod(shape[1:])) // len(values)
    if len(rows) != (draw.max() + 1) * size or len(np.unique(draw * size + place)) < len(rows):
        raise UserError(f"{path.name} has {len(rows):,} rows; expected {size:,} different ones for each sample.")
    array = np.empty((draw.max() + 1, size, len(values)))
    array[draw, place] = np.column_stack([table.numbers(rows[table.require(name)]) for name in values])
    return _fitted(array.reshape(-1, *shape[1:]), path, shape, axes, single=True)


def _fitted(array: NDArray, path: Path, shape: tuple[int, ...], axes: str, single: bool) -> NDArray:
    """`single` lets one draw stand for a deterministic model's many."""
    if array.shape[1:] != shape[1:] or not (len(array) >= shape[0] or (single and len(array) == 1)):
        raise UserError(f"{path.name} has shape {array.shape}; expected {shape}: {axes}.")
    require_finite(array, path.name)
    return np.broadcast_to(array[: shape[0]], shape)
