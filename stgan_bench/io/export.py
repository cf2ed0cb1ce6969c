"""Tables and arrays written chunk by chunk, so that memory does not grow with the file."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.atomic import writing
from stgan_bench.io.text import for_spreadsheet

TABLES = (".csv", ".tsv", ".parquet")


def file_kind(path: Path, *kinds: str) -> str:
    suffix = path.suffix.lower()
    if suffix not in kinds:
        raise UserError(f"Cannot write {path.name}: its name must end in {', '.join(kinds[:-1])} or {kinds[-1]}.")
    return suffix


def write_table(path: Path, chunks: Iterable[Mapping[str, Any]]) -> None:
    """Each chunk holds the same columns."""
    kind = file_kind(path, *TABLES)
    tables = (pa.table(dict(chunk)) for chunk in chunks)
    if kind != ".parquet":
        tables = (_for_spreadsheet(table) for table in tables)
    first = next(tables)
    with writing(path) as file:
        if kind == ".parquet":
            writer = pa.parquet.ParquetWriter(file, first.schema)
        else:
            options = pa.csv.WriteOptions(delimiter="," if kind == ".csv" else "\t")
            writer = pa.csv.CSVWriter(file, first.schema, write_options=options)
        with writer:
            for table in chain([first], tables):
                writer.write_table(table)


def _for_spreadsheet(table: pa.Table) -> pa.Table:
    def guarded(column: pa.ChunkedArray) -> Any:
        if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
            return column
        encoded = column.combine_chunks().dictionary_encode()
        texts = [for_spreadsheet(text) for text in encoded.dictionary.to_pylist()]
        return pa.array(texts, pa.string()).take(encoded.indices)

    return pa.table([guarded(column) for column in table.columns], list(map(for_spreadsheet, table.column_names)))


def write_array(path: Path, count: int, chunks: Iterable[NDArray]) -> None:
    """An .npy file of `count` rows."""
    with writing(path) as file:
        for index, chunk in enumerate(chunks):
            if not index:
                header = {"descr": chunk.dtype.str, "fortran_order": False, "shape": (count, *chunk.shape[1:])}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(chunk.tobytes())
