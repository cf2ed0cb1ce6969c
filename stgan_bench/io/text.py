"""Numbers for people, and users' text made harmless for the format that it is written into."""

import re
from collections.abc import Sequence

_LATEX = (
    {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "↓": r"$\downarrow$",
        "↑": r"$\uparrow$",
        "–": "--",
        "·": r"$\cdot$",
    }
    | {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
)
_FORMULA = re.compile(r"[=+\-@\t\r](?!\d*\.?\d+$)")


def number(value: float | None) -> str:
    if value is None:
        return "–"
    size = abs(value)
    if 0 < size < 0.01:
        return f"{value:.4f}" if size >= 0.001 else f"{value:.1e}"
    return f"{value:,.{3 if size < 10 else 2 if size < 100 else 0 if size >= 1000 else 1}f}"


def for_spreadsheet(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def for_markdown(text: str) -> str:
    # An underscore inside a word is no emphasis.
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def for_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def slug(text: str) -> str:
    """For a label or an address."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")


def plain(name: str) -> str:
    """A column's name, without what people vary: case, spacing and a spreadsheet's guarding apostrophe."""
    return re.sub(r"[\s_-]+", "", name.casefold().removeprefix("'"))


def listed(names: Sequence[str], limit: int = 40) -> str:
    return ", ".join(names[:limit]) + f" and {len(names) - limit:,} more" * (len(names) > limit)
