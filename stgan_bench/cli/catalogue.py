"""What can be chosen, read from the YAML files alone, so that looking is instant."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent.parent
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"  # wheel, checkout
GROUPS = ("model", "data", "preset", "metrics", "experiment", "search")
_USER_DIR = "STGAN_CONFIG_DIR"  # an environment variable, so that jobs inherit it


def user_dir() -> Path | None:
    return Path(os.environ[_USER_DIR]) if _USER_DIR in os.environ else None


def add_user_dir(folder: Path | None) -> None:
    """A user's YAML files become choices, and the Python files beside them can be named in `_target_`."""
    if folder:
        os.environ[_USER_DIR] = str(folder.expanduser().resolve())
    for place in filter(None, [user_dir(), Path.cwd()]):
        if str(place) not in sys.path:
            sys.path.append(str(place))


def options(group: str) -> dict[str, Path]:
    roots = filter(None, [user_dir(), CONFIGS])  # as in Hydra, a built-in name wins
    return dict(sorted({file.stem: file for root in roots for file in (root / group).glob("*.yaml")}.items()))


@cache
def _read(file: Path) -> dict[str, Any]:
    """A file's own keys, over those of the files that it extends."""
    own = yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    inherited: dict[str, Any] = {}
    for entry in own.get("defaults", []):
        if isinstance(entry, str) and entry != "_self_":
            name = entry.partition("@")[0] + ".yaml"
            places = [CONFIGS / name[1:]] if name[0] == "/" else [file.parent / name, CONFIGS / file.parent.name / name]
            inherited |= next((_read(place) for place in places if place.exists() and place != file), {})
    return inherited | own


def entries(group: str) -> dict[str, dict[str, Any]]:
    return {name: _read(file) for name, file in options(group).items()}


def models_for(task: str) -> list[str]:
    return [name for name, model in entries("model").items() if task in model.get("_tasks_", [])]
