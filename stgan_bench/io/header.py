"""Where a table begins in a file, and whether its first row names the columns."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from stgan_bench.errors import UserError
from stgan_bench.io import cells
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.raw_table import COMMENTS
from stgan_bench.io.text import plain

COLUMNS = 60  # that are looked at


def first_row(
    head: pd.DataFrame, name: str, dialect: Dialect, delimiter: str, known: Collection[str]
) -> tuple[int, bool]:
    """Passes over titles and comments. The next row is a header if it has words above numbers or dates."""
    head = head.iloc[:, :COLUMNS]
    filled = head != ""
    is_value = head.apply(
        lambda column: (
            cells.is_number(column) | cells.is_date(column) | column.str.fullmatch(f"{cells.CLOCK}|{cells.DURATION}")
        )
    )
    words = filled & ~is_value & ~head.apply(cells.is_empty)
    values, texts = (flags.iloc[len(head) // 2 :].sum() for flags in (is_value, words))
    valued = values >= texts.clip(lower=1)
    width, top = filled.sum(axis=1).iloc[len(head) // 2 :].max(), 0
    while top < len(head) - 1 and words.iloc[top, 0]:
        short = 2 * filled.iloc[top].sum() <= width and (valued.iloc[0] or words.iloc[top + 1].sum() >= width - 1)
        above_header = valued.any() and words.iloc[top + 1][valued].all()
        comment = head.iloc[top, 0].startswith(COMMENTS) and not (
            words.iloc[top].sum() == width > 1 and not head.iloc[top, 0].startswith(("# ", "% "))
        )
        if not (short or comment or (above_header and filled.iloc[top].sum() < max(width, 2))):
            break
        top += 1
    first, below, header = head.iloc[top], head.iloc[top + 1 :], dialect.header
    if header is None:
        named = any(plain(cell) in map(plain, known) for cell in first)
        header = bool(words.iloc[top][valued].any()) or named or _holds_ids(first[valued], below.loc[:, valued])
        if header is None or not (header or valued.any() or below.isin(set(first) - {""}).any(axis=None)):
            raise UserError(f"Row {first.name} of {name} could be a header or data. Add data.header=true or false.")
    titled = top > 0 and head.index[top - 1] == first.name - 1 and not head.iloc[top - 1, 0].startswith(COMMENTS)
    halves = delimiter == "," and width == 2 and head.iloc[top:, 1].str.fullmatch(r"\d*").all()
    if titled and halves and not (header or dialect.decimal):
        raise UserError(f"{name} could be one column with decimal commas, or two. Add data.decimal=comma or point.")
    return int(first.name), header


def _holds_ids(first: pd.Series, below: pd.DataFrame) -> bool | None:
    """Whether a row of numbers names its columns, as sensors' ids do. None where it could as well be data."""
    first = first[first != ""]
    if first.empty or below.empty or not (first.str.fullmatch(r"\d{1,18}").all() and first.is_unique):
        return False
    ids = first.to_numpy(np.int64)
    if len(ids) > 2 and (ids == np.arange(len(ids))).all():
        return True
    body = below[first.index].apply(lambda column: pd.to_numeric(column.str.replace(",", "."), errors="coerce"))
    low, high = body.min().to_numpy(), body.max().to_numpy()
    outside = np.maximum(low - ids, ids - high) / np.maximum(high - low, 1e-12)  # in ranges of its column
    fractional = (body % 1 > 0).mean().to_numpy() > 0.3
    counting = len(ids) > 3 and (np.diff(ids) == 1).all()
    if len(body) < 10:
        return False
    if len(ids) > 1 and (outside > 3).mean() > 0.8:
        return True
    doubtful = counting or (outside > 1).mean() > 0.8 or (len(ids) > 2 and fractional.mean() > 0.8)
    return None if doubtful else False
