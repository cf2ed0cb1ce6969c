"""The one table reader: a file as people save it, as named columns of numbers, times or text."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from python_calamine import CalamineError

from stgan_bench.errors import UserError, unknown
from stgan_bench.io import cells, raw_table
from stgan_bench.io.dialect import Dialect

MAX_BYTES, MAX_CELLS = 2 * 2**30, 100_000_000  # of a table that is read whole
HEAD_ROWS = 2000
type Kind = Literal["number", "time", "clock", "text", "empty"]


def plain(name: str) -> str:
    """A column's name, without what people vary: case, spacing and a spreadsheet's guarding apostrophe."""
    return re.sub(r"[\s_-]+", "", name.casefold().removeprefix("'"))


class Table:
    """`read` or `chunks` gives the cells; `numbers`, `times` and `text` convert one of their columns."""

    def __init__(self, source: Path | pd.DataFrame, dialect: Dialect, known: Collection[str] = ()) -> None:
        """`known` names help to tell a header from a first row that is all text."""
        self.dialect, self.first_row, self.delimiter = dialect, 0, ""
        self.path = source.expanduser() if isinstance(source, Path) else None
        self.name = self.path.name if self.path else "the table"
        self._decimal, self._day_first = dialect.decimal, dialect.day_first
        self._raw: Callable[[Sequence[int] | None], Iterator[pd.DataFrame]]
        self.has_header = True
        with self._reading():
            names = self._open(source)
            head = next(self._raw(None), pd.DataFrame()).iloc[:HEAD_ROWS]
        head = _tidy(head)
        if head.empty:
            raise UserError(f"{self.name} is empty.")
        names = names or self._find_header(head, known)
        head = head[head.index >= self.first_row]
        if head.empty:
            raise UserError(f"{self.name} has a header, and no rows below it.")
        filled = _filled(head).any()
        width = 1 + max(place for place, name in enumerate(names) if (name if any(names) else filled[place]))
        self._beyond = list(range(width, len(names)))
        self.positions: dict[str, int] = {}
        for position, name in enumerate(names[:width]):
            if name or filled[position]:
                name = name or f"column_{position + 1}"
                if name in self.positions:
                    raise UserError(f"{self.name} has two columns named '{name}'. Rename one.")
                self.positions[name] = position
        self.columns = list(self.positions)
        self.head = head[list(self.positions.values())].set_axis(self.columns, axis=1)

    def _open(self, source: Path | pd.DataFrame) -> list[str]:
        """Chooses how cells are read. Returns the column names, if the format stores them apart."""
        if self.path and not self.path.is_file():
            folder = self.path.is_dir()
            raise UserError(
                f"{self.path} is a folder: name one file in it." if folder else f"There is no file {self.path}"
            )
        suffix = self.path.suffix.lower() if self.path else ""
        if self.path and suffix not in (".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods"):
            text = raw_table.TextFile(self.path, self.dialect)
            self._raw, self.delimiter = text.chunks, text.delimiter
            return []
        self._refuse_size()
        if self.path and suffix not in (".parquet", ".pq"):
            frame, names = raw_table.workbook(self.path, self.dialect.sheet), []
        else:
            frame = source if isinstance(source, pd.DataFrame) else pq.read_table(self.path).to_pandas()
            indexed = any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex)
            frame = (
                frame.rename_axis([name or "time" for name in frame.index.names]).reset_index() if indexed else frame
            )
            names = [str(name).strip() for name in frame.columns]
            frame = frame.set_axis(range(len(names)), axis=1).set_axis(range(1, len(frame) + 1))
        self._raw = lambda columns: iter([frame if columns is None else frame[list(columns)]])
        return names

    def _refuse_size(self) -> None:
        if self.path and self.path.stat().st_size > MAX_BYTES:
            raise UserError(f"{self.name} is larger than the limit of {MAX_BYTES >> 30} GB. Use a part of it.")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, EOFError, OSError, zipfile.BadZipFile, CalamineError) as error:
            cause = str(error).removeprefix("Error tokenizing data. C error: ").strip().splitlines()[0]
            raise UserError(f"Cannot read {self.name}: {cause}") from error

    def _find_header(self, head: pd.DataFrame, known: Collection[str]) -> list[str]:
        """Passes over titles and comments. The next row is a header if it has words above numbers or dates."""
        filled = head != ""
        is_value = head.apply(
            lambda column: cells.is_number(column) | cells.is_date(column) | column.str.fullmatch(cells.CLOCK)
        )
        words = filled & ~is_value & ~head.apply(cells.is_empty)
        values, texts = (flags.iloc[len(head) // 2 :].sum() for flags in (is_value, words))
        valued = values >= texts.clip(lower=1)
        width, top = filled.sum(axis=1).iloc[len(head) // 2 :].max(), 0
        while top < len(head) - 1 and words.iloc[top, 0]:
            short = 2 * filled.iloc[top].sum() <= width and (valued.iloc[0] or words.iloc[top + 1].sum() >= width - 1)
            above_header = valued.any() and words.iloc[top + 1][valued].all()
            comment = head.iloc[top, 0].startswith(raw_table.COMMENTS) and not (
                words.iloc[top].sum() == width > 1 and not head.iloc[top, 0].startswith(("# ", "% "))
            )
            if not (short or comment or (above_header and filled.iloc[top].sum() < max(width, 2))):
                break
            top += 1
        first, header = head.iloc[top], self.dialect.header
        if header is None:
            counted = width > 2 and first[filled.iloc[top]].tolist() == [str(i) for i in range(filled.iloc[top].sum())]
            named = any(plain(cell) in map(plain, known) for cell in first)
            header = bool(words.iloc[top][valued].any()) or counted or named
            if not header and not valued.any() and not head.iloc[top + 1 :].isin(set(first) - {""}).any(axis=None):
                raise UserError(
                    f"Row {first.name} of {self.name} could be a header or data. Add data.header=true or false."
                )
        titled = (
            top > 0
            and head.index[top - 1] == first.name - 1
            and not head.iloc[top - 1, 0].startswith(raw_table.COMMENTS)
        )
        halves = self.delimiter == "," and width == 2 and head.iloc[top:, 1].str.fullmatch(r"\d*").all()
        if titled and halves and not (header or self.dialect.decimal):
            raise UserError(
                f"{self.name} could be one column with decimal commas, or two. Add data.decimal=comma or point."
            )
        self.has_header, self.first_row = header, int(first.name) + header
        return first.tolist() if header else [""] * len(first)

    def chunks(self, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        """The rows that hold anything, indexed by their number in the file."""
        columns = list(dict.fromkeys(columns or self.columns))
        with self._reading():
            for chunk in self._raw([*(self.positions[name] for name in columns), *self._beyond]):
                chunk = _tidy(chunk[chunk.index >= self.first_row])
                for place in self._beyond:
                    extra = chunk.pop(place).rename(place + 1)
                    self.refuse(extra, extra != "", "lies beyond the last column. Is a delimiter in that row unquoted?")
                chunk = chunk.set_axis(columns, axis=1)
                yield chunk[~(chunk == columns).all(axis=1)]  # a header again, where files were joined

    def read(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        self._refuse_size()
        parts, size = [], 0
        for chunk in self.chunks(columns):
            parts.append(chunk)
            size += chunk.size
            if size > MAX_CELLS:
                raise UserError(f"{self.name} has more than the limit of {MAX_CELLS:,} cells. Use a part of it.")
        rows = pd.concat(parts)
        first = self.text(rows.iloc[:, 0])
        is_total = first.str.fullmatch("(grand )?totals?:?|sum:?", case=False).to_numpy()
        self.refuse(
            first[-1:], is_total[-1:] & (is_total.sum() == 1), "begins a row of totals, which is no data. Remove it."
        )
        return rows

    def find(self, *names: str) -> str | None:
        """The first of these names that is a column."""
        by_plain = {plain(column): column for column in reversed(self.columns)}
        found = (name if name in self.positions else by_plain.get(plain(name)) for name in names)
        return next(filter(None, found), None)

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        raise unknown(f"column of {self.name}", name, self.columns)

    def roles(self, usual: Mapping[str, Sequence[str]], given: Sequence[str], optional: int = 0) -> list[str]:
        """The column for each role: as `given`, or by its usual names, or by position if there is no header.

        The last `optional` roles may be absent.
        """
        needed = len(usual) - optional
        if given or not self.has_header:
            found = list(map(self.require, given)) or self.columns
        else:
            found = list(takewhile(bool, (self.find(*names) or "" for names in usual.values())))
        if not needed <= len(found) <= len(usual):
            raise UserError(
                f"{self.name} has the columns {', '.join(self.columns)}. "
                f"Say which to use, in this order: data.columns=[{','.join(usual)}]"
            )
        return found

    def kind(self, column: pd.Series) -> Kind:
        if pd.api.types.is_datetime64_any_dtype(column):
            return "time"
        if pd.api.types.is_numeric_dtype(column):
            return "number" if column.notna().any() else "empty"
        given = column[~self._is_missing(column)].iloc[:HEAD_ROWS]
        if given.empty:
            return "empty"
        tests: dict[Kind, pd.Series] = {
            "time": cells.is_date(given),
            "clock": given.str.fullmatch(cells.CLOCK),
            "number": cells.is_number(given),
        }
        likeliest = max(tests, key=lambda kind: tests[kind].mean())
        return likeliest if tests[likeliest].mean() >= 0.5 else "text"

    def text(self, column: pd.Series) -> pd.Series:
        return column.astype(str).fillna("")

    def labels(self, column: pd.Series) -> np.ndarray:
        """Names of things, none of them empty. `7.0` is `7`, as a spreadsheet or a float column writes it."""
        text = self.text(column).str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)
        self.refuse(text, text == "", "is empty")
        return text.to_numpy(str)

    def numbered(self, *columns: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """The distinct labels in their natural order, whatever the order of the rows, and each cell's place in it."""
        names, index = np.unique(np.concatenate(list(map(self.labels, columns))), return_inverse=True)
        order = np.argsort(np.strings.str_len(names) * np.strings.isdigit(names).all(), kind="stable")
        return names[order], np.argsort(order)[index]

    def numbers(self, column: pd.Series) -> np.ndarray:
        """float64, and NaN where a value is missing."""
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(np.float64, na_value=np.nan, copy=True)
            self.refuse(column, np.isinf(values), "is not a finite number")
        else:
            values = cells.numbers(column, self._decimal_mark(column))
            unread = column[~np.isfinite(values)]
            self.refuse(unread, ~self._is_missing(unread), "is not a number (data.missing= names a missing value)")
        codes = cells.numbers(pd.Series(self.dialect.missing, dtype=str), "point")
        values[np.isin(values, codes)] = np.nan
        return values

    def times(self, column: pd.Series, as_written: bool = False) -> pd.Series:
        """NaT where a value is missing. Offsets from UTC are applied, unless the local time is wanted."""
        if pd.api.types.is_datetime64_any_dtype(column):
            zoned = column.dt.tz is not None and not as_written
            return (column.dt.tz_convert(None) if zoned else column.dt.tz_localize(None)).dt.as_unit("us")
        column = self.text(column)
        if self._day_first is None and (orders := cells.day_orders(column)):
            if len(orders) > 1:
                self.refuse(column, cells.is_date(column), "could have the day or the month first: set data.day_first=")
            self._day_first = orders.pop()
        values = cells.times(column, bool(self._day_first), as_written)
        unread = column[values.isna()]
        self.refuse(unread, ~self._is_missing(unread), "is not a date")
        return values

    def instants(self, column: pd.Series) -> np.ndarray:
        """Numbers as they are; dates and times of day as seconds since 1970 or midnight. None may be missing."""
        kind = self.kind(column)
        dates = ("1970-01-01 " + column).rename(column.name) if kind == "clock" else column
        if kind in ("time", "clock", "text"):
            values = (self.times(dates) - pd.Timestamp(0)).dt.total_seconds().to_numpy()
        else:
            values = self.numbers(column)
        self.refuse(column, np.isnan(values), "is not a time")
        return values

    def refuse(self, column: pd.Series, bad: np.ndarray | pd.Series, problem: str) -> None:
        """Names the first bad cell, if there is one."""
        if bad.any():
            row = column.index[np.argmax(bad)]
            raise UserError(f"{self.name}, row {row}, column '{column.name}': '{column[row]}' {problem}")

    def _is_missing(self, column: pd.Series) -> pd.Series:
        return cells.is_empty(column) | column.isin(self.dialect.missing)

    def _decimal_mark(self, column: pd.Series) -> str:
        """One mark holds for the file, so any column can settle it for the others."""
        if self._decimal:
            return self._decimal
        texts = [self.head[name] for name in self.columns if not pd.api.types.is_numeric_dtype(self.head[name])]
        marks = cells.decimal_marks(part for part in texts if self.kind(part) == "number") or cells.decimal_marks(
            [column]
        )
        if len(marks) == 1:
            self._decimal = "comma" if "comma" in marks else "point"
            return self._decimal
        doubtful = column.str.contains(r"\d[.,]\d" if self.delimiter == ";" else r"\d,\d")
        self.refuse(column, doubtful, "could have a decimal mark or a thousands mark: set data.decimal=point or comma")
        return "point"


def _filled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.notna() & (frame != "")


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Text without padding, and no empty rows. Columns that the file gave a type keep it."""
    typed = pd.api.types.is_numeric_dtype, pd.api.types.is_datetime64_any_dtype
    frame = pd.DataFrame(
        {
            name: column if any(test(column) for test in typed) else column.astype(str).fillna("").str.strip()
            for name, column in frame.items()
        }
    )
    return frame[_filled(frame).any(axis=1)]
