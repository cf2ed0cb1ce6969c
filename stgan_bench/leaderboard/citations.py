"""Who to cite for the models and the data in a table."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from stgan_bench.leaderboard.layout import Layout, Line


@cache
def _entries() -> dict[str, tuple[list[str], str]]:
    """By key: what the comment above an entry says it is the source of, and the entry."""
    text = Path(__file__).with_name("sources.bib").read_text(encoding="utf-8")
    found = re.findall(r"^% for (.*)\n(@\w+\{([^,]+),(?s:.*?)\n\}\n)", text, re.MULTILINE)
    return {key: (names.split(), entry) for names, entry, key in found}


def _keys(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(key for name in names for key, (of, _) in _entries().items() if name in of))


def titles(model: str) -> list[str]:
    entries = (_entries()[key][1] for key in _keys([f"model={model}"]))
    return [re.sub(r"[{}]", "", title) for entry in entries for title in re.findall(r"(?m)^  title = (.*),$", entry)]


def of_lines(lines: Sequence[Line]) -> list[str]:
    """A figure from a paper cites the model that it is of, and the paper that reports it."""
    names = [f"model={line.row.first.model}" for line in lines if line.row and line.row.first.kind != "external"]
    reported = [line for line in lines if line.kind == "paper"]
    keys = _keys([*names, *(f"reported={line.name.split()[0]}" for line in reported)])
    sources = [re.search(r"([A-Z]\w+).* (\d{4})", line.remark) for line in reported]
    papers = [key for source in sources if source and (key := source[1].lower() + source[2]) in _entries()]
    return list(dict.fromkeys([*keys, *papers]))


def of_data(table: Layout) -> list[str]:
    return _keys(f"data={board.data}" for board in ([table.board] if table.board else table.columns))


def bibliography(layouts: Sequence[Layout]) -> str:
    keys = {key for table in layouts for key in (*of_lines(table.lines), *of_data(table))}
    return "\n".join(_entries()[key][1] for key in sorted(keys))
