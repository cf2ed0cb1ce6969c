"""A path that a user gave for one file or for many."""

import glob
from pathlib import Path

from stgan_bench.errors import UserError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", ".parquet", ".xlsx")


def matching_files(path: Path) -> list[Path]:
    """A file, the tables in a folder, or whatever a pattern such as `trips/2019*.zip` matches."""
    path = path.expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        files = [file for file in path.iterdir() if file.suffix.lower() in TABLE_SUFFIXES and file.name[0] not in ".~"]
    else:
        files = list(map(Path, glob.glob(str(path))))  # noqa: PTH207 (the pattern may be absolute)
    if not files:
        raise UserError(f"There is no table file at {path}")
    return sorted(files)
