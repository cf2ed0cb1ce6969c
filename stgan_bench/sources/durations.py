"""Lengths of time, as people type them."""

import re

from stgan_bench.errors import UserError

UNITS = {"µs": 1e-6, "ms": 0.001, "s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}


def in_ticks(step: float | str, tick: float | None) -> float:
    """A duration in the units of a time column, whose unit is `tick` seconds. A plain number stays as it is."""
    if not isinstance(step, str):
        return step
    import pandas as pd

    try:  # pandas would take a bare m for minutes, where people mean months, and wants D and W in capitals
        spelling = re.sub(r"(?<![a-z])[dw]\b", lambda unit: unit[0].upper(), step.lower())
        length = 0 if re.search(r"\d ?m$", spelling) else pd.Timedelta(spelling).total_seconds()
    except ValueError:
        length = 0
    if not length > 0:
        raise UserError(
            f"data.step={step} is not possible: write a number, or one with ms, s, min, h, d or w, as in 10min."
        )
    return length / (tick or 1)


def spelled(seconds: float) -> str:
    """In the largest unit that divides them."""
    unit = next(
        (name for name, size in reversed(UNITS.items()) if round(seconds / size, 6) % 1 == 0 and seconds >= size), "s"
    )
    return f"{seconds / UNITS[unit]:g} {unit}"
