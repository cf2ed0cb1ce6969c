"""A file's cells as they are written, in chunks whose index is the row number in the file."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import charset_normalizer
import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.files import File

CHUNK_CELLS, HEAD_BYTES, HEAD_LINES, SNIFFED_ROWS, SNIFFED_WIDTH = 2_000_000, 2**23, 200, 40, 400
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": r"\s+"}
COMMENTS = ("#", "%")


def workbook(file: File, sheet: str | None) -> pd.DataFrame:
    with file.open() as content:
        sheets = pd.read_excel(content, None, header=None, dtype=str, na_filter=False, engine="calamine")
    filled = {name: cells for name, cells in sheets.items() if not cells.empty}
    if sheet and sheet not in filled:
        raise unknown("sheet", sheet, filled)
    if not sheet and len(filled) > 1:
        raise UserError(f"{file.name} has the sheets {', '.join(filled)}: choose one with data.sheet=")
    cells = filled[sheet] if sheet else next(iter(filled.values()), pd.DataFrame())
    return cells.set_axis(cells.index + 1)


def typed(frame: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    """A DataFrame's names and cells. An index that says anything is a column."""
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        frame = frame.rename_axis([name or "time" for name in frame.index.names]).reset_index(allow_duplicates=True)
    names = [str(name).strip() for name in frame.columns]
    frame = frame.set_axis(range(len(names)), axis=1).set_axis(range(1, len(frame) + 1))
    for place, column in frame.items():
        if isinstance(column.dtype, pd.PeriodDtype):
            frame[place] = column.dt.to_timestamp()
    return names, frame


def parquet_chunks(file: File, columns: Sequence[int] | None = None) -> Iterator[tuple[list[str], pd.DataFrame]]:
    with file.open() as content, pq.ParquetFile(content, pre_buffer=False) as stored:
        done = 0
        for batch in stored.iter_batches(max(CHUNK_CELLS // len(stored.schema_arrow), 2 * HEAD_LINES)):
            names, frame = typed(pa.Table.from_batches([batch], stored.schema_arrow).to_pandas())
            yield names, (frame if columns is None else frame[list(columns)]).set_axis(frame.index + done)
            done += len(frame)


class TextFile:
    """Delimited text, plain or in a gzip or zip file."""

    def __init__(self, file: File, dialect: Dialect) -> None:
        self.file = file
        with file.open() as content:
            head = content.read(HEAD_BYTES)
        whole_characters = head if len(head) < HEAD_BYTES else head[: head.rfind(b"\n") // 2 * 2]
        match = charset_normalizer.from_bytes(
            whole_characters, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1.0
        ).best()
        if match is None or "\0" in str(match):
            raise UserError(f"{file.name} is not a text table, a Parquet file or an xlsx workbook.")
        self.encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
        lines = [line.rstrip("\n") for line in islice(io.StringIO(str(match), newline=None), HEAD_LINES)]
        self.delimiter = DELIMITERS[dialect.delimiter] if dialect.delimiter else _sniff(lines, dialect)
        separator = None if self.delimiter == DELIMITERS["space"] else self.delimiter
        widest = max((len(line.split(separator)) for line in lines), default=0)
        self.width = widest + 1  # a spare, to show a cell too many

    def chunks(self, columns: Sequence[int] | None = None) -> Iterator[pd.DataFrame]:
        with self.file.open() as file:
            for chunk in pd.read_csv(
                io.TextIOWrapper(file, self.encoding),
                sep=self.delimiter,
                header=None,
                names=range(self.width),
                index_col=False,
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=max(CHUNK_CELLS // self.width, 2 * HEAD_LINES),
            ):
                yield (chunk if columns is None else chunk[list(columns)]).set_axis(chunk.index + 1)


def _sniff(lines: Sequence[str], dialect: Dialect) -> str:
    """CleverCSV finds the delimiter. Where it finds none, the cells are apart by spaces, or there is one."""
    rows = [line for line in lines if line.strip() and not line.startswith(COMMENTS)][:SNIFFED_ROWS]
    long = any(len(row) > SNIFFED_WIDTH for row in rows)
    sample = "".join(f"{_shortened(row) if long else row}\n" for row in rows)
    commas_are_decimal = dialect.decimal == "comma" and '"' not in sample
    found = rows and clevercsv.Sniffer().sniff(sample, delimiters=list(";\t|" if commas_are_decimal else ",;\t|"))
    if found and found.delimiter:
        return found.delimiter
    return DELIMITERS["space"] if rows and len(rows[len(rows) // 2].split()) > 1 else "\t"


def _shortened(row: str) -> str:
    """The sniffer's time grows faster than its sample. Rows are cut after equally many marks, so they stay alike."""
    unquoted = re.sub(r'"[^"]*"', '"a"', row[: 50 * SNIFFED_WIDTH])
    mark = next((mark for mark in "\t|;," if unquoted.count(mark) >= 12), None)
    return (mark.join(unquoted.split(mark)[:12]) if mark else unquoted)[:SNIFFED_WIDTH]
