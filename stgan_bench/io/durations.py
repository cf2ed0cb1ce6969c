"""Lengths of time, as people type them."""

import re

from stgan_bench.errors import UserError

UNITS = {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}


def seconds(duration: float | str) -> float:
    """A plain number stays as it is."""
    if not isinstance(duration, str):
        return duration
    match = re.fullmatch(rf"(\d*\.?\d+) ?({'|'.join(UNITS)})", duration.lower())
    if not match or not float(match[1]):
        raise UserError(
            f"data.step={duration} is not possible: write a number, or one with {', '.join(UNITS)}, as in 10min."
        )
    return float(match[1]) * UNITS[match[2]]


def spelled(length: float) -> str:
    """Seconds in the largest unit that divides them."""
    unit = next((name for name, size in reversed(UNITS.items()) if length % size == 0), "s")
    return f"{length / UNITS[unit]:g} {unit}"
