"""Failures that are reported in one line, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""


class DataUnavailable(UserError):
    """A public data set is neither on disk nor reachable."""


class Damaged(UserError):
    """A stored file is missing, empty or cut short."""


class Diverged(UserError):
    """A loss or a sample is no longer finite."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> UserError:
    """The error for a mistyped name: it offers the nearest valid ones, or all of them."""
    names = sorted(valid)
    if nearest := get_close_matches(name, names):
        return UserError(f"Unknown {kind} '{name}'. Did you mean {' or '.join(nearest)}?")
    return UserError(f"Unknown {kind} '{name}'. Choose from: {', '.join(names)}.")


def describe(error: BaseException) -> str:
    """One line on what went wrong."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}".splitlines()[0]
