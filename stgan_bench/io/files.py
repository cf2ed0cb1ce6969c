"""A path that a user gave for one file or for many, which may lie in archives."""

import glob
import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from stgan_bench.errors import UserError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", ".parquet", ".xlsx")


@dataclass(frozen=True)
class File:
    """One on disk, or a member of a zip file, which may itself be a member of another."""

    path: Path
    inside: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return PurePosixPath(self.inside[-1]).name if self.inside else self.path.name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(self.path.open("rb"))
            for member in self.inside:
                file = stack.enter_context(stack.enter_context(zipfile.ZipFile(file)).open(member))
            yield stack.enter_context(gzip.open(file)) if self.suffix == ".gz" else file  # type: ignore[arg-type]

    def members(self) -> list[File]:
        """Itself, unless it is a zip file."""
        if self.suffix != ".zip":
            return [self]
        try:
            with self.open() as file, zipfile.ZipFile(file) as archive:
                names = sorted(
                    name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.[^/]|__MACOSX/)", name)
                )
        except zipfile.BadZipFile as error:
            raise UserError(f"Cannot read {self.name}: {error}") from error
        return [file for name in names for file in replace(self, inside=(*self.inside, name)).members()]


def one_file(path: Path) -> File:
    path = path.expanduser()
    if not path.is_file():
        raise UserError(f"{path} is a folder: name one file in it." if path.is_dir() else f"There is no file {path}")
    members = File(path).members()
    if len(members) != 1:
        raise UserError(f"{path.name} holds {len(members)} files. Unzip it, and name the one to read.")
    return members[0]


def table_files(path: Path) -> tuple[list[File], dict[str, str]]:
    """A file, the tables in a folder or an archive, or whatever a pattern such as `trips/2019*.zip` matches.

    With them comes a line for the summary, on the files that were passed over.
    """
    path = path.expanduser()
    if path.is_dir():
        paths = [file for file in path.iterdir() if file.is_file() and file.name[0] not in ".~"]
    else:
        paths = [path] if path.is_file() else list(map(Path, glob.glob(str(path))))  # noqa: PTH207 (it may be absolute)
    files = [member for found in sorted(paths) if found.is_file() for member in File(found).members()]
    named = len(files) == 1  # or else its ending has to say that it is a table
    kept: list[File] = []
    passed = []
    names = {(file.path, file.name) for file in files}
    for file in files:
        is_table = named or file.suffix in TABLE_SUFFIXES or not (file.inside or path.is_dir())
        # Some publishers' archives hold a table twice: in two folders, or whole and also in numbered parts.
        in_parts = file.inside and (file.path, re.sub(r"(?=\.\w+$)", "_1", file.name)) in names
        again = bool(re.search(r"\d{6}", file.name)) and any((f.path, f.name) == (file.path, file.name) for f in kept)
        if is_table and not (in_parts or again or re.match("(?i)readme|licen[cs]e", file.name)):
            kept.append(file)
        else:
            passed.append(f"{file.name} ({'there twice' if in_parts or again else 'no table'})")
    if not kept:
        raise UserError(f"There is no table file at {path}")
    return kept, {"files left out": ", ".join(passed)} if passed else {}
