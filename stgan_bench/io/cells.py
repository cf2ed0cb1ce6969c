"""Columns of text as numbers and times. Cells that are neither come back empty, for the caller to name."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

EMPTY = ("", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "-", "?")
_DRESSING = "^[$€£]|[$€£%]$|[ '’\u00a0\u202f]"  # units, and the spaces or apostrophes that group digits
_NUMBER = r"[+-]?((\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}})(\{mark}\d*)?|\{mark}\d+)([eE][+-]?\d+)?"
NUMBERS = {"point": _NUMBER.format(mark=".", group=","), "comma": _NUMBER.format(mark=",", group=".")}
_DAY_AND_MONTH = r"^(0?[1-9]|[1-3]\d)[./-](0?[1-9]|[1-3]\d)[./-](\d{4}|\d{2})\b"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"\d{{4}}[./-]\d\d?[./-]\d\d?(\D|$)|\d{{4}}-\d\d$|{_DAY_AND_MONTH}"
    rf"|(\w+,? )?(\d\d?[ .-]+{_MONTH}[ .,-]+\d\d|{_MONTH}[ .]+\d\d?,? \d{{4}}|{_MONTH} \d{{4}}$)"
)
CLOCK = r"\d\d?(:\d\d(:\d\d(\.\d+)?)?|\.\d\d\.\d\d)( ?[AaPp][Mm])?"
DURATION = r"-?\d+ days? \+?\d\d:\d\d:\d\d(\.\d+)?"  # as pandas writes one
OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"


def is_empty(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(EMPTY)


def _bare(cells: pd.Series) -> pd.Series:
    """Accountants write a negative number as (1.5) or as 1.5-."""
    bare = cells.str.replace(_DRESSING, "", regex=True).str.replace("−", "-")
    return bare.str.replace(r"^\(([\d.,]+)\)$", r"-\1", regex=True).str.replace(r"^([\d.,]+)-$", r"-\1", regex=True)


def is_number(cells: pd.Series) -> pd.Series:
    return _bare(cells).str.fullmatch(f"{NUMBERS['point']}|{NUMBERS['comma']}")


def is_date(cells: pd.Series) -> pd.Series:
    return cells.str.match(f"(?:{_DATE})")


def decimal_marks(columns: Iterable[pd.Series]) -> set[str]:
    """The marks that the cells prove: `0,5` proves a comma and `1,234.5` a point, but `1,234` nothing."""
    votes = dict.fromkeys(NUMBERS, 0)
    for cells in columns:
        point, comma = (_bare(cells).str.fullmatch(pattern) for pattern in NUMBERS.values())
        votes["point"] += int((point & ~comma).sum())
        votes["comma"] += int((comma & ~point).sum())
    return {mark for mark, count in votes.items() if count and count == max(votes.values())}


def numbers(cells: pd.Series, decimal: str) -> np.ndarray:
    if decimal == "point":
        try:  # most files need no more, and this is ten times faster
            return pc.cast(pa.array(cells.mask(cells == "")), pa.float64()).to_numpy(zero_copy_only=False).copy()
        except pa.ArrowInvalid:
            pass
    bare = _bare(cells)
    bare = bare.where(bare.str.fullmatch(NUMBERS[decimal]))
    plain = bare.str.replace(",", "") if decimal == "point" else bare.str.replace(".", "").str.replace(",", ".")
    return pc.cast(pa.array(plain), pa.float64()).to_numpy(zero_copy_only=False).copy()


def day_orders(cells: pd.Series) -> set[bool]:
    """The values of `day_first` that would give different, valid dates. Empty if it makes no difference."""
    dated = cells[cells.str.match(_DAY_AND_MONTH)].str.slice(0, 10).drop_duplicates()
    parts = dated.str.extract(_DAY_AND_MONTH).astype(int)
    if (parts[0] == parts[1]).all():
        return set()
    return {day_first for day_first in (True, False) if (parts[int(day_first)] <= 12).all()} or {True}


def times(cells: pd.Series, day_first: bool, as_written: bool) -> pd.Series:
    """Without a zone: in UTC where the cells give offsets, unless `as_written` keeps their local time."""
    try:  # ISO 8601 with no offset, which is ten times faster
        plain = pc.cast(pa.array(cells.mask(cells == "")), pa.timestamp("us"))
        return pd.Series(plain.to_numpy(zero_copy_only=False), cells.index)
    except pa.ArrowInvalid:
        pass
    text = cells.where(is_date(cells))
    order = r"\2-\1" if day_first else r"\1-\2"
    text = text.str.replace(r"^(\d{1,2}[./-]\d{1,2}[./-])([0-6]\d)\b", r"\1§20\2", regex=True)
    text = text.str.replace(r"^(\d{1,2}[./-]\d{1,2}[./-])([7-9]\d)\b", r"\1§19\2", regex=True).str.replace("§", "")
    text = text.str.replace(f"{_DAY_AND_MONTH},?", rf"\3-{order}", regex=True)
    text = text.str.replace(r" (\d\d?)\.(\d\d)\.(\d\d)$", r" \1:\2:\3", regex=True)
    if as_written:
        text = text.str.replace(OFFSET, r"\1", regex=True)
    parsed = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    spelled = text[parsed.isna() & text.str.contains(r"(?i)[a-su-y]", na=False)]  # month names, AM and PM
    parsed[spelled.index] = pd.to_datetime(spelled, format="mixed", errors="coerce", utc=True).dt.as_unit("us")
    return parsed.dt.tz_localize(None)


def compact_dates(values: pd.Series) -> pd.Series | None:
    """Numbers such as 202001, 20200120 or 202001201530 as dates, if that is what all of them are."""
    given = values.dropna()
    digits = len(f"{given.max():.0f}") if len(given) else 0
    if (
        digits not in (6, 8, 10, 12, 14)
        or (given % 1).any()
        or not (given // 10 ** (digits - 4)).between(1800, 2199).all()
    ):
        return None
    dates = pd.to_datetime(given.astype(np.int64).astype(str), format="%Y%m%d%H%M%S"[: digits - 2], errors="coerce")
    return None if dates.isna().any() else dates.dt.as_unit("us").reindex(values.index)


def unix_tick(values: pd.Series) -> float | None:
    """The seconds in one unit, if these are Unix times from 1980 to 2100."""
    return next(
        (tick for tick in (1, 1e-3, 1e-6, 1e-9) if 3.1e8 < values.min() * tick <= values.max() * tick < 4.1e9), None
    )


def numbered_dates(values: pd.Series, serial: bool) -> pd.Series | None:
    """Dates that are written as numbers: compact, as Unix times, or if `serial`, as a spreadsheet's count of days."""
    if (dates := compact_dates(values)) is not None:
        return dates
    if tick := unix_tick(values):
        return pd.to_datetime((values * (tick * 1e6)).round(), unit="us").dt.as_unit("us")
    if serial and 10_000 < values.min() <= values.max() < 80_000:
        return pd.to_datetime(((values - 25_569) * 86_400).round(), unit="s").dt.as_unit("us")  # day 25,569 began 1970
    return None
