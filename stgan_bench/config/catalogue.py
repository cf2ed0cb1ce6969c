"""What can be chosen, read from the YAML files alone, so that looking is instant."""

import importlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent.parent
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"  # wheel, checkout
GROUPS = ("model", "data", "task", "preset", "metrics", "experiment", "search")
_SETTING = re.compile(r"^(?:#(.*)\n)?(\w+):(?:.*? #(.*)|.*)$", re.MULTILINE)
_user_dirs: list[Path] = []


def user_dirs() -> list[Path]:
    """As the user would type them here: relative, if they lie below the current folder."""
    return [folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder for folder in _user_dirs]


@contextmanager
def including(folders: Iterable[str | Path]) -> Iterator[None]:
    """Inside, a user's YAML files are choices, and the Python files beside them can be named in `_target_`."""
    before = _user_dirs.copy()
    _user_dirs[:] = dict.fromkeys([*before, *(Path(folder).expanduser().resolve() for folder in folders)])
    added = [str(place) for place in dict.fromkeys([*_user_dirs, Path.cwd()]) if str(place) not in sys.path]
    sys.path += added
    importlib.invalidate_caches()
    try:
        yield
    finally:
        _user_dirs[:] = before
        sys.path[:] = [place for place in sys.path if place not in added]


def last_edit() -> tuple[tuple[Path, int], ...]:
    """It changes when any YAML file does, so that what was composed before is not used again."""
    files = (file for root in (CONFIGS, *_user_dirs) for file in chain(root.glob("*/*.yaml"), root.glob("*/*/*.yaml")))
    return tuple((file, file.stat().st_mtime_ns) for file in files)


def options(group: str) -> dict[str, Path]:
    roots = reversed([CONFIGS, *_user_dirs])  # as in Hydra, a built-in name wins
    return dict(sorted({file.stem: file for root in roots for file in (root / group).glob("*.yaml")}.items()))


@cache
def _parsed(text: bytes) -> dict[str, Any]:
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}


def _lineage(file: Path) -> Iterator[Path]:
    """The files that it extends, and then itself."""
    for entry in _parsed(file.read_bytes()).get("defaults", []):
        if isinstance(entry, str) and entry != "_self_":
            name = entry.partition("@")[0] + ".yaml"
            places = [CONFIGS / name[1:]] if name[0] == "/" else [file.parent / name, CONFIGS / file.parent.name / name]
            yield from next((_lineage(place) for place in places if place.exists() and place != file), [])
    yield file


def _read(file: Path) -> dict[str, Any]:
    return {key: value for part in _lineage(file) for key, value in _parsed(part.read_bytes()).items()}


def comments(group: str, name: str) -> dict[str, str]:
    """What is said of each setting: at the end of its line, or else on the line above."""
    found = {}
    for file in _lineage(options(group)[name]):
        for above, key, beside in _SETTING.findall(file.read_text(encoding="utf-8")):
            if comment := (beside or above).strip():
                found[key] = comment
    return found


def entry(group: str, name: str) -> dict[str, Any]:
    return _read(options(group)[name])


def entries(group: str) -> dict[str, dict[str, Any]]:
    return {name: _read(file) for name, file in options(group).items()}


def models_for(task: str) -> list[str]:
    return [name for name, model in entries("model").items() if task in model.get("_tasks_", [])]
