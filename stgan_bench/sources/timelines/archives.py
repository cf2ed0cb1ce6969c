"""Files with a sequence on each line: the UCR archive's .ts and .tsv, Monash's .tsf, and wide tables like them."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.files import File
from stgan_bench.io.table import Table
from stgan_bench.io.text import listed
from stgan_bench.sources.timelines import USUAL_WINDOW, Timeline
from stgan_bench.sources.timelines.roles import IDS, MAX_LABELS, Roles

SUFFIXES = (".ts", ".tsf")
SHORTEST = 8  # steps in a row that is taken for a sequence unasked


def _timeline(sequences: Sequence[NDArray], labels: Sequence[str], facts: dict[str, str], whole: bool) -> Timeline:
    """Shorter sequences are often padded with NaN. `whole` ones of one length are each a window."""
    sequences = [rows[: 1 + np.flatnonzero(np.r_[True, ~np.isnan(rows[1:]).all(1)])[-1]] for rows in sequences]
    lengths = np.array(list(map(len, sequences)))
    window = int(lengths[0] if whole and not np.ptp(lengths) else min(int(lengths.max()), USUAL_WINDOW))
    several = len(set(labels)) > 1
    facts = {"sequences": f"{len(sequences):,}, one on each line"} | facts
    chosen = np.array(labels) if several else None
    return Timeline.of(sequences, window=max(window, 2), labels=chosen, facts=facts)


def from_archives(files: Sequence[File]) -> Timeline:
    """After a head of @ lines, each line has fields between colons, and each feature's values between commas."""
    sequences: list[NDArray] = []
    labels, facts = [], {}
    for file in files:
        with file.open() as content:
            lines = content.read().decode("utf-8-sig", "replace").splitlines()
        head = [line.split() for line in lines if line.lstrip().startswith("@")]
        said = {key.lower(): words for key, *words in head}
        attributes = [words[0] for key, *words in head if key.lower() == "@attribute" and words]  # before the values
        has_label, target, stamped = (
            " ".join(said.get(key, [])).lower().startswith("true")
            for key in ("@classlabel", "@targetlabel", "@timestamps")
        )
        if "@data" not in said or stamped:
            raise UserError(f"{file.name} needs an @data line, and values with no time stamps. Give it as a table.")
        for number, line in enumerate(lines, 1):
            if line.strip() and line.lstrip()[0] not in "@#%":
                fields = line.strip().split(":")[len(attributes) :]
                last = fields.pop() if (has_label or target) and fields else ""
                try:
                    rows = np.column_stack([np.array(f.replace("?", "nan").split(","), np.float64) for f in fields])
                except ValueError as error:
                    raise UserError(
                        f"{file.name}, line {number}, is not rows of numbers of one length: {error}"
                    ) from error
                if np.isinf(rows).any() or (sequences and rows.shape[1] != sequences[0].shape[1]):
                    raise UserError(
                        f"{file.name}, line {number}, has an infinite value, or other features than the first."
                    )
                sequences.append(rows)
                labels += [last.strip()] * has_label
        if unused := attributes + ["the target"] * target:
            facts["left out"] = listed(unused)
    if not sequences:
        raise UserError(f"{files[0].name} has no series.")
    return _timeline(sequences, labels, facts, whole=files[0].suffix == ".ts")


def _has_labels_first(table: Table) -> bool:
    first = table.head.iloc[:, 0]
    return (
        not table.has_header
        and first.nunique() <= min(MAX_LABELS, len(first) / 2)
        and bool(first.str.fullmatch(r"-?\d+(\.0*(e\+0+)?)?|\D+").all())
    )


def rows_are_sequences(table: Table, roles: Roles) -> bool:
    """Unasked, only a file with no header and a label first can be. Then values change least along time."""
    if (
        roles.rows
        or roles.id
        or roles.time
        or roles.features
        or len(table.columns) <= SHORTEST
        or not _has_labels_first(table)
    ):
        return roles.rows == "sequences"
    if any(table.kind(table.head[name]) not in ("number", "empty") for name in table.columns[1:SHORTEST]):
        return False
    values = np.column_stack([table.numbers(table.head[name]) for name in table.columns[1:200]])
    down, along = (np.nanmean(np.abs(np.diff(values, axis=axis))) for axis in (0, 1))
    if re.search(r"_(TRAIN|TEST)\b", table.name) or along < down / 1.5:
        return True
    if down < along / 1.5:
        return False
    raise UserError(
        f"Each row of {table.name} could be a time step, or a labelled sequence. Add data.rows=steps or sequences."
    )


def from_rows(tables: Sequence[Table], roles: Roles) -> Timeline:
    sequences: list[NDArray] = []
    labels: list[str] = []
    facts: dict[str, str] = {}
    for table in tables:
        rows = table.read()
        label = table.require(roles.label) if roles.label else table.columns[0] if _has_labels_first(table) else None
        others = {label, table.find(*IDS), *map(table.require, roles.id)}
        steps = list(map(table.require, roles.features)) or [
            name for name in table.columns if name not in others and table.kind(rows[name]) in ("number", "empty")
        ]
        if not steps:
            raise UserError(f"{table.name} has no column of numbers.")
        values = np.column_stack([table.numbers(rows[name]) for name in steps])
        table.refuse(rows.iloc[:, 0], np.isnan(values).all(1), "begins a row with no values")
        sequences += list(values[..., None])
        labels += table.labels(rows[label]).tolist() if label else []
        facts |= table.unused({label, *steps})
    return _timeline(sequences, labels, facts, whole=True)
