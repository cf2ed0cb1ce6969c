"""A file's cells as they are written, in chunks whose index is the row number in the file."""

import gzip
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import clevercsv
import pandas as pd

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.dialect import Dialect

CHUNK_CELLS, HEAD_BYTES, HEAD_LINES, SNIFFED_ROWS = 2_000_000, 2**23, 200, 40
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": r"\s+"}
COMMENTS = ("#", "%")


def workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    filled = {name: cells for name, cells in sheets.items() if not cells.empty}
    if sheet and sheet not in filled:
        raise unknown("sheet", sheet, filled)
    if not sheet and len(filled) > 1:
        raise UserError(f"{path.name} has the sheets {', '.join(filled)}: choose one with data.sheet=")
    cells = filled[sheet] if sheet else next(iter(filled.values()), pd.DataFrame())
    return cells.set_axis(cells.index + 1)


class TextFile:
    """Delimited text, plain or in a gzip or zip file."""

    def __init__(self, path: Path, dialect: Dialect) -> None:
        self.path = path
        with self._open() as file:
            head = file.read(HEAD_BYTES)
        whole_characters = head if len(head) < HEAD_BYTES else head[: head.rfind(b"\n") // 2 * 2]
        match = charset_normalizer.from_bytes(
            whole_characters, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1.0
        ).best()
        if match is None or "\0" in str(match):
            raise UserError(f"{path.name} is not a text table, a Parquet file or an xlsx workbook.")
        self.encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
        lines = [line.rstrip("\n") for line in islice(io.StringIO(str(match), newline=None), HEAD_LINES)]
        self.delimiter = DELIMITERS[dialect.delimiter] if dialect.delimiter else _sniff(lines, dialect)
        separator = None if self.delimiter == DELIMITERS["space"] else self.delimiter
        widest = max((len(line.split(separator)) for line in lines), default=0)
        self.width = widest + 1  # a spare, to show a cell too many

    @contextmanager
    def _open(self) -> Iterator[Any]:
        suffix = self.path.suffix.lower()
        if suffix != ".zip":
            with gzip.open(self.path) if suffix == ".gz" else self.path.open("rb") as file:
                yield file
            return
        with zipfile.ZipFile(self.path) as archive:
            members = [name for name in archive.namelist() if not name.endswith("/") and Path(name).name[0] != "."]
            if len(members) != 1:
                raise UserError(f"{self.path.name} holds {len(members)} files. Unzip it, and name the one to read.")
            with archive.open(members[0]) as member:
                yield member

    def chunks(self, columns: Sequence[int] | None = None) -> Iterator[pd.DataFrame]:
        file: IO[bytes]
        with self._open() as file:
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
    sample = "".join(f"{row}\n" for row in rows)
    commas_are_decimal = dialect.decimal == "comma" and '"' not in sample
    found = rows and clevercsv.Sniffer().sniff(sample, delimiters=list(";\t|" if commas_are_decimal else ",;\t|"))
    if found and found.delimiter:
        return found.delimiter
    return DELIMITERS["space"] if rows and len(rows[len(rows) // 2].split()) > 1 else "\t"
