"""Windows as files: an (N, T, D) array, or a table with a row for each step of each sequence."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.windows import SeriesSpec

FEWEST = 20  # samples that can be scored


class Chunk(NamedTuple):
    windows: NDArray
    labels: NDArray | None = None  # their numbers


def write_windows(path: Path, spec: SeriesSpec, count: int, chunks: Iterable[Chunk]) -> None:
    from stgan_bench.io.export import TABLES, file_kind, write_array, write_table

    if file_kind(path, *TABLES, ".npy") == ".npy":
        write_array(path, count, (chunk.windows for chunk in chunks))
    else:
        write_table(path, _rows(spec, chunks))


def _rows(spec: SeriesSpec, chunks: Iterable[Chunk]) -> Iterator[dict[str, NDArray]]:
    layout, done = spec.layout, 0
    times = {name: np.array(values) for name, values in (layout.times or {"step": list(range(spec.window))}).items()}
    for name, values in list(times.items())[:1]:
        if layout.dated:
            dates = values.astype("datetime64")
            times[name] = (
                dates if dates.dtype == "datetime64[D]" else dates.astype(np.result_type(dates, "datetime64[s]"))
            )
        elif not (values % 1).any():
            times[name] = values.astype(np.int64)
    for windows, labels in chunks:
        sequence, step = np.indices(windows.shape[:2]).reshape(2, -1)
        columns = {layout.id: sequence + done} | {name: values[step] for name, values in times.items()}
        if labels is not None:
            columns[layout.label] = np.array(spec.labels)[labels][sequence]
        for column, values in zip(spec.columns, windows.reshape(-1, spec.features).T, strict=True):
            given = np.nan_to_num(values)
            columns[column.name] = np.ma.array(
                given if column.decimals or np.abs(given).max() > 2**53 else given.astype(np.int64),
                mask=np.isnan(values),
            )
        done += len(windows)
        added = [name for name in columns if name not in layout.order]
        yield {name: columns[name] for name in (*added, *layout.order) if name in columns}


def read_samples(data: SeriesData, path: Path) -> NDArray | dict[str, NDArray]:
    spec, count = data.spec, data.sample_count
    samples, labels = (read_array(path), None) if is_array_file(path) else _read_rows(spec, path)
    expected = f"expected (N, {spec.window}, {spec.features}): windows, steps, features, with N at least {count:,}"
    if samples.shape[1:] != (spec.window, spec.features):
        raise UserError(f"{path.name} has shape {samples.shape}; {expected}.")
    if len(samples) < min(count, FEWEST):
        raise UserError(f"{path.name} has too few samples to score, {len(samples):,}; {expected} for a rank.")
    require_finite(samples, path.name)
    low, high = spec.bounds
    margin = (high - low + np.abs(high)) / 100
    outside = ((samples < low - margin) | (samples > high + margin)).mean((0, 1)) > 0.9
    if outside.mean() >= 0.5:
        column, values = spec.columns[outside.argmax()], samples[..., outside.argmax()]
        raise UserError(
            f"{path.name} is not in real units, or has its features in another order: {column.name} runs from "
            f"{values.min():g} to {values.max():g}; expected about {column.low:g} to {column.high:g}."
        )
    # Where the data has labels and the file none, sample k stands for that of training window k.
    kept = np.arange(len(samples))[:count] if spec.labels and labels is None else some(np.arange(len(samples)), count)
    samples = data.as_observed(spec.conform(samples[kept]))
    return samples if labels is None else {"samples": samples, "labels": labels[kept]}


def _read_rows(spec: SeriesSpec, path: Path) -> tuple[NDArray, NDArray | None]:
    from stgan_bench.io.table import Table

    table = Table(path, Dialect())
    rows, names = table.read(), [column.name for column in spec.columns]
    if table.has_header:
        features, sequence = list(map(table.require, names)), table.find(spec.layout.id, "sample", "id")
        step = table.find(*spec.layout.times, "step") if len(spec.layout.times) < 2 else None
    elif len(table.columns) == len(names) + 2:
        sequence, step, *features = table.columns
    elif len(table.columns) == len(names):
        features, sequence, step = table.columns, None, None
    else:
        raise UserError(f"{path.name} has {len(table.columns)} columns; expected sequence, step, {', '.join(names)}.")
    values = np.column_stack([table.numbers(rows[name]) for name in features])
    for name, column in zip(features, values.T, strict=True):
        table.refuse(rows[name], np.isnan(column), "is missing, and samples must be whole")
    labels, ids = table.numbered(rows[sequence]) if sequence else (None, np.arange(len(rows)) // spec.window)
    if (wrong := np.bincount(ids) != spec.window).any():
        which = "the last sequence" if labels is None else f"sequence {labels[wrong.argmax()]}"
        raise UserError(f"{path.name}: {which} has {np.bincount(ids)[wrong.argmax()]} rows; expected {spec.window}.")
    order = np.lexsort([table.instants(rows[step]).values, ids] if step else [ids])
    windows = values[order].reshape(-1, spec.window, spec.features)
    if not (spec.labels and (label := table.find(spec.layout.label))):
        return windows, None
    number = table.label_cells(rows[label]).str.removeprefix("'").map({name: k for k, name in enumerate(spec.labels)})
    table.refuse(rows[label], number.isna().to_numpy(), f"is not one of the labels {', '.join(spec.labels)}")
    return windows, number.to_numpy(np.int64)[order][:: spec.window]
