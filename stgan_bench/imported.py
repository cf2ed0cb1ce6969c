"""The source of each module as it was when Python imported it, which the file on disk may no longer be."""

import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import override

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_sources: dict[str, bytes] = {}  # by path


def is_library(name: str, file: str) -> bool:
    """Anything installed, other than this package."""
    installed = file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file
    return installed and name.partition(".")[0] != __package__


def source(file: str) -> bytes:
    """A file that no import was seen to read, such as an installed model's, is read at the first asking."""
    if file not in _sources:
        _sources[file] = Path(file).read_bytes()
    return _sources[file]


class _Loader(SourceFileLoader):
    @override
    def get_code(self, fullname: str) -> CodeType | None:
        _sources[self.path] = self.get_data(self.path)
        # Python compares bytecode with its source to the second, and so would miss a quick edit of the same length.
        with suppress(OSError):
            bytecode = Path(cache_from_source(self.path))
            if bytecode.stat().st_mtime_ns < Path(self.path).stat().st_mtime_ns:
                bytecode.unlink()
        return super().get_code(fullname)


class _Finder:
    """Finds what Python's own finder would, and changes nothing about it."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and not is_library(name, spec.loader.path):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def watch() -> None:
    """From now on. Modules that are loaded already, or are in the middle of importing this one, are read at once."""
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        if file and file.endswith(".py") and not is_library(name, file):
            with suppress(OSError):
                source(file)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
