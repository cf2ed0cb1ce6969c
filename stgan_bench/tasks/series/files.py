"""Windows as files: an (N, T, D) array, or a table with a row for each step of each sequence."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.windows import SeriesSpec


def write_windows(path: Path, spec: SeriesSpec, count: int, chunks: Iterable[NDArray]) -> None:
    from stgan_bench.io.export import TABLES, file_kind, write_array, write_table

    if file_kind(path, *TABLES, ".npy") == ".npy":
        write_array(path, count, chunks)
    else:
        write_table(path, _rows(spec, chunks))


def _rows(spec: SeriesSpec, chunks: Iterable[NDArray]) -> Iterator[dict[str, NDArray]]:
    done = 0
    for windows in chunks:
        sequence, step = np.indices(windows.shape[:2]).reshape(2, -1)
        columns = {"sequence": sequence + done, "step": step}
        for column, values in zip(spec.columns, windows.reshape(-1, spec.features).T, strict=True):
            columns[column.name] = values if column.decimals else values.astype(np.int64)
        done += len(windows)
        yield columns


def read_samples(data: SeriesData, path: Path) -> NDArray:
    spec, count = data.spec, data.sample_count
    samples = read_array(path) if is_array_file(path) else _read_rows(spec, path)
    expected = f"expected (N, {spec.window}, {spec.features}): windows, steps, features, with N at least {count:,}"
    if samples.shape[1:] != (spec.window, spec.features):
        raise UserError(f"{path.name} has shape {samples.shape}; {expected}.")
    if len(samples) < count:
        raise UserError(f"{path.name} has too few samples, {len(samples):,}; {expected}, as scores depend on N.")
    require_finite(samples, path.name)
    low, high = np.array([(column.low, column.high) for column in spec.columns]).T
    margin = (high - low + np.abs(high)) / 100
    outside = ((samples < low - margin) | (samples > high + margin)).mean((0, 1)) > 0.9
    if outside.mean() >= 0.5:
        column, values = spec.columns[outside.argmax()], samples[..., outside.argmax()]
        raise UserError(
            f"{path.name} is not in real units, or has its features in another order: {column.name} runs from "
            f"{values.min():g} to {values.max():g}; expected about {column.low:g} to {column.high:g}."
        )
    return spec.conform(some(samples, count))


def _read_rows(spec: SeriesSpec, path: Path) -> NDArray:
    from stgan_bench.io.table import Table

    table = Table(path, Dialect())
    rows, names = table.read(), [column.name for column in spec.columns]
    if table.has_header:
        features, sequence, step = (
            list(map(table.require, names)),
            table.find("sequence", "sample", "id"),
            table.find("step"),
        )
    elif len(table.columns) == len(names) + 2:
        sequence, step, *features = table.columns
    elif len(table.columns) == len(names):
        features, sequence, step = table.columns, None, None
    else:
        raise UserError(f"{path.name} has {len(table.columns)} columns; expected sequence, step, {', '.join(names)}.")
    values = np.column_stack([table.numbers(rows[name]) for name in features])
    table.refuse(rows.iloc[:, 0].rename("any"), np.isnan(values).any(1), "begins a row with a missing value")
    ids, labels = (
        table.text(rows[sequence]).factorize(sort=True) if sequence else (np.arange(len(rows)) // spec.window, [])
    )
    if (wrong := np.bincount(ids) != spec.window).any():
        which = f"sequence {labels[wrong.argmax()]}" if sequence else "the last sequence"
        raise UserError(f"{path.name}: {which} has {np.bincount(ids)[wrong.argmax()]} rows; expected {spec.window}.")
    if sequence and table.kind(rows[sequence]) == "number":
        ids = table.numbers(rows[sequence])
    order = np.lexsort([table.numbers(rows[step]), ids] if step else [ids])
    return values[order].reshape(-1, spec.window, spec.features)
