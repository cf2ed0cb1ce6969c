"""Windows as files: an (N, T, D) array, or a table with a row for each step of each sequence."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.dates import DAY
from stgan_bench.tasks.series.encoding import Sequences, shown, within
from stgan_bench.tasks.series.windows import SeriesSpec

FEWEST = 20  # samples that can be scored


def write_sequences(path: Path, spec: SeriesSpec, count: int, chunks: Iterable[Sequences]) -> None:
    from stgan_bench.io.export import TABLES, file_kind, write_array, write_table

    if file_kind(path, *TABLES, ".npy") == ".npy":
        write_array(path, count, map(shown, chunks))
    else:
        write_table(path, _rows(spec, chunks))


def _rows(spec: SeriesSpec, chunks: Iterable[Sequences]) -> Iterator[dict[str, Any]]:
    import pyarrow as pa

    layout, done = spec.layout, 0
    categories = spec.encoding.categories if spec.encoding else ()
    for chunk in chunks:
        sequence, step = np.nonzero(within(chunk))
        columns: dict[str, Any] = {layout.id: sequence + done}
        if "continues" in chunk:
            columns = {"synthetic_sample": sequence + done, layout.id: chunk["continues"][sequence]}
        times = _times(spec, chunk, sequence, step)
        columns |= times
        if "labels" in chunk:
            columns[layout.label] = np.array(spec.labels)[chunk["labels"]][sequence]
        for place, category in enumerate(categories):
            columns[category.name] = pa.array(category.values, pa.string()).take(
                chunk["categories"][sequence, step, place]
            )
        for column, values in zip(spec.columns, shown(chunk)[sequence, step].T, strict=True):
            whole = not column.decimals and max(-column.low, column.high) < 2**53
            kind = bool if column.name in layout.booleans else np.int64 if whole else np.float64
            columns[column.name] = np.ma.array(np.nan_to_num(values).astype(kind), mask=np.isnan(values))
        done += len(chunk["samples"])
        order = [next(iter(times)) if name in layout.times and name not in times else name for name in layout.order]
        added = [name for name in columns if name not in order]
        yield {name: columns[name] for name in (*added, *order) if name in columns}


def _times(spec: SeriesSpec, chunk: Sequences, sequence: NDArray, step: NDArray) -> dict[str, NDArray]:
    """A sequence's own times; else those that are true of every window; else its steps."""
    events, layout = spec.encoding.events if spec.encoding else None, spec.layout
    if "stamps" in chunk:
        return {spec.time_column or next(iter(layout.times), "step"): chunk["stamps"][sequence, step]}
    if "times" in chunk:
        values = chunk["times"][sequence, step]
        if events and not events.dated:
            return {spec.time_column: values if events.time.column.decimals else values.astype(np.int64)}
        # The finest unit that any row of the export can need.
        sizes = [events.unit / 10**events.time.column.decimals] if events else []
        sizes += [spec.dates.step, spec.dates.spacing, values[0] % DAY] if spec.dates else []
        unit = "D" if not np.any(np.mod(sizes, DAY)) else "s" if not np.any(np.mod(sizes, 1)) else "us"
        return {spec.time_column: (values * 1e6).round().astype("datetime64[us]").astype(f"datetime64[{unit}]")}
    times = {name: np.array(values) for name, values in (layout.times or {"step": list(range(spec.window))}).items()}
    name, values = next(iter(times.items()))
    if chunk["samples"].shape[1] != len(values):  # a long series
        first = values[0] if not layout.dated and (np.diff(values) == 1).all() else 0
        return {name: int(first) + step}
    if layout.dated:
        dates = values.astype("datetime64")
        times[name] = dates if dates.dtype == "datetime64[D]" else dates.astype(np.result_type(dates, "datetime64[s]"))
    elif not (values % 1).any():
        times[name] = values.astype(np.int64)
    return {name: values[step] for name, values in times.items()}


def read_samples(data: SeriesData, path: Path) -> NDArray | dict[str, NDArray]:
    spec, count = data.spec, data.sample_count
    samples, labels = (read_array(path), None) if is_array_file(path) else _read_rows(spec, path)
    expected = f"expected (N, {spec.window}, {spec.features}): windows, steps, features, with N at least {count:,}"
    if samples.shape[1:] != (spec.window, spec.features):
        raise UserError(f"{path.name} has shape {samples.shape}; {expected}.")
    if len(samples) < min(count, FEWEST):
        raise UserError(f"{path.name} has too few samples to score, {len(samples):,}; {expected} for a rank.")
    if _has_holes(spec):
        samples = data.filled(samples)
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


def _has_holes(spec: SeriesSpec) -> bool:
    """Whether our own exports would."""
    return bool(spec.encoding and (spec.encoding.absences or spec.encoding.uneven))


def _read_rows(spec: SeriesSpec, path: Path) -> tuple[NDArray, NDArray | None]:
    from stgan_bench.io.table import Table

    table = Table(path, Dialect())
    rows, names = table.read(), [column.name for column in spec.columns]
    if table.has_header:
        features, sequence = list(map(table.require, names)), table.find(spec.layout.id, "sample", "id")
        step = (
            table.find(*spec.layout.times, "step", spec.time_column or "step") if len(spec.layout.times) < 2 else None
        )
    elif len(table.columns) == len(names) + 2:
        sequence, step, *features = table.columns
    elif len(table.columns) == len(names):
        features, sequence, step = table.columns, None, None
    else:
        raise UserError(f"{path.name} has {len(table.columns)} columns; expected sequence, step, {', '.join(names)}.")
    values = np.column_stack([table.numbers(rows[name]) for name in features])
    for name, column in zip(features, values.T, strict=True):
        table.refuse(rows[name], np.isnan(column) & (not _has_holes(spec)), "is missing, and samples must be whole")
    labels, ids = table.numbered(rows[sequence]) if sequence else (None, np.arange(len(rows)) // spec.window)
    sizes = np.bincount(ids)
    if (wrong := sizes > spec.window if spec.encoding and spec.encoding.uneven else sizes != spec.window).any():
        which = "the last sequence" if labels is None else f"sequence {labels[wrong.argmax()]}"
        raise UserError(f"{path.name}: {which} has {sizes[wrong.argmax()]} rows; expected {spec.window}.")
    order = np.lexsort([table.instants(rows[step]).values, ids] if step else [ids])
    windows = np.full((len(sizes), spec.window, spec.features), np.nan)
    windows[np.arange(spec.window) < sizes[:, None]] = values[order]
    if not (spec.labels and (label := table.find(spec.layout.label))):
        return windows, None
    number = table.label_cells(rows[label]).str.removeprefix("'").map({name: k for k, name in enumerate(spec.labels)})
    table.refuse(rows[label], number.isna().to_numpy(), f"is not one of the labels {', '.join(spec.labels)}")
    return windows, number.to_numpy(np.int64)[order][np.cumsum(sizes) - sizes]
