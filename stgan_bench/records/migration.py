"""Format 1 as format 2, in memory. This is the only code that knows format 1.

A change that renames a class, a setting or a layer adds its lines here.
"""

import re
from pathlib import PureWindowsPath
from typing import Any

type Fields = dict[str, Any]


def record(old: Fields) -> Fields:
    if old.get("format") != 1:
        return old
    return old | {
        "format": 2,
        "revision": "0.0",
        "used": old["started"],
        "values_hash": old["data_hash"],
        "variant": _variant(old.get("variant", [])),
        "suite": list(old.get("metrics", {})),
    }


def config(old: Fields) -> Fields:
    if "format" in old:
        return old
    return old | {"format": 2, "variant": _variant(old["variant"]), "suite": old["metrics"]}


def _variant(settings: list[str]) -> list[str]:
    """It held the whole path of a user's file, in Hydra's quotes."""

    def named(path: str) -> str:
        return "data.path=" + PureWindowsPath(re.sub(r"^'|'$|\\(?=')", "", path)).name

    return [named(setting.partition("=")[2]) if setting.startswith("data.path=") else setting for setting in settings]
