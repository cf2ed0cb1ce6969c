"""Users' names, short enough for a figure and still distinct."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes


def labels(names: Sequence[str], width: int = 28) -> list[str]:
    """A long name keeps its start, and the place where it parts from the name that is most like it."""
    names = [" ".join(name.split()) for name in names]
    ordered, parting = sorted(names), dict.fromkeys(names, 0)
    for pair in pairwise(ordered):
        shared = sum(takewhile(bool, map(eq, *pair, strict=False)))
        for name in pair:
            parting[name] = max(parting[name], shared)
    short = [_shortened(name, parting[name], width) for name in names]
    counts = Counter(short)
    return [f"{label} ({place})" if counts[label] > 1 else label for place, label in enumerate(short, 1)]


def name_ticks(panel: Axes, names: Sequence[str], limit: int = 8) -> None:
    """Names an evenly spread few of a square matrix's rows and columns, along the outer edges of its figure."""
    shown = np.linspace(0, len(names) - 1, min(limit, len(names))).round().astype(int)
    ticks = np.array(labels(names, 16))[shown]
    panel.set_xticks(shown, ticks, rotation=90, fontsize=7)
    panel.set_yticks(shown, ticks, fontsize=7)
    panel.label_outer(remove_inner_ticks=True)


def _shortened(name: str, parting: int, width: int) -> str:
    needed = sum(1 + (east_asian_width(character) in "WF") for character in name)
    if needed <= width:
        return name
    room = width * len(name) // needed  # in characters, some of which are twice as wide
    if parting < room - 1:
        return name[: room - 1] + "…"
    head = room // 3
    tail = room - head - 2
    start = min(parting - tail // 2, len(name) - tail)
    rest = name[start:]
    return f"{name[:head]}…{rest if len(rest) <= tail + 1 else rest[:tail] + '…'}"


def spread(names: list[str], limit: int) -> tuple[list[int], str]:
    """Which columns to show, and the sentence that says so."""
    shown = np.linspace(0, len(names) - 1, min(limit, len(names))).round().astype(int).tolist()
    return shown, f" {len(shown)} of {len(names)} columns are shown." if len(names) > limit else ""
