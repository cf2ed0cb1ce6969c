"""Users' own series, in whichever form they come."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.arrays import is_array_file, read_array
from stgan_bench.io.atomic import reading
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.files import table_files
from stgan_bench.io.table import Table
from stgan_bench.sources.timelines import Timeline, archives, heartbeats, tables
from stgan_bench.sources.timelines.roles import Roles


def read(path: Path, roles: Roles, dialect: Dialect, array: str | None = None, window: int | None = None) -> Timeline:
    if is_array_file(path):
        timeline = _from_array(path, array, roles.label)
    elif headers := heartbeats.headers_at(path):
        timeline = heartbeats.own(headers, roles.features, whole=roles.rows == "steps")
    else:
        files, passed_over = table_files(path)
        if all(file.suffix in archives.SUFFIXES for file in files):
            timeline = archives.from_archives(files)
        else:
            opened = [Table(file, dialect) for file in files]
            by_row = archives.rows_are_sequences(opened[0], roles)
            timeline = archives.from_rows(opened, roles) if by_row else tables.timeline(opened, roles, window)
        timeline.facts |= passed_over
    timeline.rows[np.isin(timeline.rows, pd.to_numeric(dialect.missing, errors="coerce"))] = np.nan
    timeline.own = True
    return timeline


def read_like(reading: Mapping[str, Any], path: Path) -> Timeline:
    """Another file, with the settings of a run's own, if it had one."""
    arguments: dict[str, Any] = {"roles": Roles(), "dialect": Dialect(), **reading, "path": path}
    return read(**arguments)


def _from_array(path: Path, name: str | None, label: str | None) -> Timeline:
    """Of an .npz file's arrays, the named one, or else the only one that has several axes."""
    labels, others = None, []
    if path.suffix.lower() == ".npz" and path.is_file():
        with reading(path), np.load(path) as archive:
            others = list(archive.files)
            wide = [key for key in others if len(others) == 1 or key == "samples" or archive[key].ndim > 1]
            labels = archive[label] if label in others else None
        for wanted in filter(None, (name, label)):
            if wanted not in others:
                raise unknown(f"array of {path.name}", wanted, others)
        if not (name or len(wide) == 1 or "samples" in wide):
            raise UserError(f"{path.name} holds the arrays {', '.join(others)}: choose one with data.array=")
        name = name or ("samples" if "samples" in wide else wide[0])
    values = read_array(path, name or "")
    if not 1 <= values.ndim <= 3 or not values.size or np.isinf(values).any():
        raise UserError(f"{path.name} has shape {values.shape}; expected (N, T, D) or (T, D), with no infinite value.")
    if label and (labels is None or values.ndim != 3 or labels.shape != values.shape[:1]):
        raise UserError(f"data.label={label} needs an .npz file with such an array: a label for each of N sequences.")
    if values.ndim == 3:
        chosen = None if labels is None else labels.astype(str)
        timeline = Timeline.of(list(values), window=max(values.shape[1], 2), labels=chosen)
    else:
        timeline = Timeline.of([values.reshape(len(values), -1)])
    if unused := [key for key in others if key not in (name, label)]:
        timeline.facts["arrays left out"] = ", ".join(unused)
    return timeline
