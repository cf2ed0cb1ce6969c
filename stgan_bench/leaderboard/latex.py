"""Tables for a paper. One that would be too wide or too long for a page is cut into several."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from statistics import median

from stgan_bench.io.text import for_latex, slug
from stgan_bench.leaderboard import citations
from stgan_bench.leaderboard.layout import Cell, Layout, Line

# Widths in points at \footnotesize, on the narrowest usual page: that of the class `article`.
PAGE, RANK, WIDEST_NAME, LETTER, DIGIT, PADDING = 345, 23, 120, 4.5, 4.25, 6
LINES, WORD, FLOATS = 44, 14, 12  # lines of text in a table; letters before a word may break; tables between flushes
PREAMBLE = "% Needs \\usepackage{booktabs} and \\bibliography{leaderboard}.\n"


@dataclass(frozen=True)
class Column:
    index: int  # of its cells
    heading: str
    cells: list[str]
    width: float


def as_latex(layouts: Sequence[Layout]) -> str:
    tables, used = [], Counter[str]()
    for table in layouts:
        for rows, columns in _parts(table):
            used[label := f"tab:{slug(f'{table.task} {table.title.removeprefix(table.task)}')}"] += 1
            tables.append(_table(table, rows, columns, label + f"-{used[label]}" * (used[label] > 1)))
    # LaTeX holds only so many floats that it has not yet placed.
    return PREAMBLE + "\\clearpage\n".join("".join(some) for some in batched(tables, FLOATS, strict=False))


def _parts(table: Layout) -> Iterator[tuple[list[int], list[Column]]]:
    """Which lines and columns each part has. A paper's line stands only where it has a figure."""
    room, lines = PAGE - _name_width(table) - RANK * bool(table.board), table.lines
    columns = [_column(table, index) for index in range(len(table.headings))]
    for part in _filling(columns, lambda column: column.width, room):
        filled = [any(line.cells[column.index].value is not None for column in part) for line in lines]
        rows = [row for row, line in enumerate(lines) if line.kind == "run" or filled[row]]
        for some in _filling(rows, lambda row: len(textwrap.wrap(_name(lines[row]), int(WIDEST_NAME / LETTER))), LINES):
            yield some, part


def _filling[T](items: Sequence[T], size: Callable[[T], float], room: float) -> list[list[T]]:
    groups: list[list[T]] = []
    for item in items:
        if not groups or sum(map(size, [*groups[-1], item])) > room:
            groups.append([])
        groups[-1].append(item)
    return groups


def _column(table: Layout, index: int) -> Column:
    cells = [line.cells[index] for line in table.lines]
    decimals = _decimals(cells)
    widest = max((cell.spread.std for cell in cells if cell.spread and cell.spread.std is not None), default=None)
    texts, widths = zip(*(_cell(cell, decimals, widest) for cell in cells), strict=True)
    words = _pieces(table.headings[index], max(WORD - 4, int(max(widths) / LETTER)))
    heading = r"\\".join(map(for_latex, words))
    if len(words) > 1:
        heading = rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{heading}\end{{tabular}}"
    return Column(index, heading, list(texts), max(*widths, *(LETTER * len(word) for word in words)) + PADDING)


def _decimals(cells: Sequence[Cell]) -> int:
    """One number for a column: enough for three digits of a typical score, and for one of a typical spread."""
    spreads = [cell.spread for cell in cells if cell.spread]
    wanted = ((2, [abs(s.mean) for s in spreads if s.mean]), (0, [s.std for s in spreads if s.std]))
    needed = [more - math.floor(math.log10(median(sizes))) for more, sizes in wanted if sizes]
    return min(max(0, *needed), 4) if needed else 3


def _cell(cell: Cell, decimals: int, widest: float | None) -> tuple[str, float]:
    """With its width. One with no deviation leaves room for the column's widest, so that the means line up."""
    plain = f"{cell.spread.mean:z.{decimals}f}" if cell.spread else cell.text
    text, width = for_latex(plain), DIGIT * len(plain)
    if cell.spread and plain.startswith("-"):
        text, width = f"$-${text[1:]}", width + 3
    if cell.mark == "best":
        text, width = rf"\textbf{{{text}}}", width * 1.15
    if signs := [r"\dagger"] * (cell.mark == "tied") + ["*"] * bool(cell.remark):
        text, width = f"$^{{{''.join(signs)}}}${text}", width + DIGIT * len(signs)
    if widest is not None:
        own = cell.spread.std if cell.spread else None
        std = f"{widest if own is None else own:.{decimals}f}"
        text += r"\phantom" * (own is None) + rf"{{\scriptsize$\,\pm\,${std}}}"
        width += 8 + 4 * len(std)
    return text, width


def _pieces(text: str, length: int) -> list[str]:
    """Lines that break at spaces and after underscores, or else anywhere. An arrow stays with its word."""
    lines = [""]
    for word in re.split(r"(?<=[_ ])(?![↓↑])", text):
        for piece in map("".join, batched(word, WORD + 2, strict=False)):
            if lines[-1] and len(lines[-1] + piece.rstrip(" ↓↑")) > length:
                lines.append("")
            lines[-1] += piece
    return lines


def _breakable(text: str) -> str:
    return " ".join(r"\allowbreak{}".join(map(for_latex, _pieces(word, WORD))) for word in text.split())


def _name(line: Line) -> str:
    remark = line.remark.replace(" by stgan-bench", "").removeprefix("as reported in ")
    return f"{line.name} ({remark})" if remark else line.name


def _name_width(table: Layout) -> int:
    return min(math.ceil(LETTER * max(6, *(len(_name(line)) for line in table.lines))), WIDEST_NAME)


def _caption(table: Layout, lines: Sequence[Line], columns: Sequence[Column]) -> str:
    cells = [line.cells[column.index] for line in lines for column in columns]
    remarks = sorted({cell.remark for cell in cells if cell.remark})
    sentences = [
        f"{_breakable(table.title)}.",
        r"Mean $\pm$ standard deviation over seeds." * any(c.spread and c.spread.std is not None for c in cells),
        "The best is in bold." * any(cell.mark for cell in cells),
        r"$\dagger$: within two standard errors of the best." * any(cell.mark == "tied" for cell in cells),
        f"$*$: {for_latex(' or '.join(remarks))}." * bool(remarks),
        "Rows that name a paper are as reported there." * any(line.kind == "paper" for line in lines),
    ]
    for kind, keys in (("Models", citations.of_lines(lines)), ("Data", citations.of_data(table))):
        sentences.append(rf"{kind}: \cite{{{','.join(keys)}}}." * bool(keys))
    return " ".join(filter(None, sentences))


def _table(table: Layout, rows: Sequence[int], columns: Sequence[Column], label: str) -> str:
    import pandas as pd

    lines, ranked = [table.lines[row] for row in rows], bool(table.board)
    body = [
        [*[line.rank] * ranked, rf"\raggedright {_breakable(_name(line))}", *(column.cells[row] for column in columns)]
        for row, line in zip(rows, lines, strict=True)
    ]
    frame = pd.DataFrame(body, columns=[*["rank"] * ranked, "model", *(column.heading for column in columns)])
    alignment = f"@{{}}{'l' * ranked}p{{{_name_width(table)}pt}}{'r' * len(columns)}@{{}}"
    return "\n".join(
        [
            "\n" + r"\begin{table*}[tp]",
            rf"\sloppy\caption{{{_caption(table, lines, columns)}}}",
            rf"\label{{{label}}}",
            rf"\smallskip\centering\footnotesize\setlength{{\tabcolsep}}{{{PADDING // 2}pt}}",
            frame.style.hide().to_latex(hrules=True, column_format=alignment) + "\\end{table*}\n",
        ]
    )
