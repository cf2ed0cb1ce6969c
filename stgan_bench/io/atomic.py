"""Writes that either happen whole or leave the earlier file as it was, and reads that name a damaged file."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

import psutil

from stgan_bench.errors import Damaged
from stgan_bench.io.digest import digest

PARTIAL = ".partial"
_HOST = digest(platform.node())


def _remove_orphans(folder: Path) -> None:
    """The drafts of this machine's processes that were killed."""
    for draft in folder.glob(f".{_HOST}-*{PARTIAL}"):
        if not psutil.pid_exists(int(draft.name.split("-")[1])):
            with suppress(OSError):
                draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_orphans(path.parent)
    draft = path.with_name(f".{_HOST}-{os.getpid()}-{uuid4().hex[:8]}{PARTIAL}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Each library has errors of its own for a file that is empty or cut short. Here they are all `Damaged`."""
    try:
        yield
    except MemoryError, PermissionError:
        raise
    except Exception as error:
        raise Damaged(f"{path} is {'damaged' if path.exists() else 'missing'}.") from error


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
