"""Every file of a leaderboard, from run records alone, and byte for byte the same each time."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import filelock

from stgan_bench import figures
from stgan_bench.figures.files import encode
from stgan_bench.io.atomic import write_bytes, write_text
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.boards import Board, boards_of
from stgan_bench.leaderboard.chart import quality_against_time
from stgan_bench.leaderboard.citations import bibliography
from stgan_bench.leaderboard.latex import as_latex
from stgan_bench.leaderboard.layout import fold_tables, layout
from stgan_bench.leaderboard.matrix import matrices
from stgan_bench.leaderboard.page import Extras, leaderboard_page
from stgan_bench.leaderboard.rows import Row, rows_of
from stgan_bench.leaderboard.store import write_records
from stgan_bench.pages import inline_image
from stgan_bench.records.record import Record


@dataclass
class Leaderboard:
    records: Sequence[Record]
    metrics: Collection[str] = ()  # all, if empty
    earlier: bool = False  # whether to show what earlier code or earlier defaults trained
    shape: Literal["boards", "matrix"] = "boards"  # of the tables in the terminal, in Markdown and in LaTeX

    def __post_init__(self) -> None:
        self.rows = rows_of(self.records, self.earlier)
        self.boards = boards_of(self.rows)
        layouts = [*fold_tables(self.boards), *(layout(board, self.metrics) for board in self.boards)]
        self.layouts = sorted(layouts, key=lambda table: (table.task != "series", table.task))
        self.tables = self.layouts if self.shape == "boards" else list(matrices(self.boards, self.metrics))

    def long_form(self, rows: Sequence[Row] | None = None) -> Iterator[list[Any]]:
        """A baseline stands in several boards, and gets the rank that it has in its own preset's."""
        ranks: dict[Row, str] = {}
        for board in self.boards:
            ranks |= {
                row: rank for row, rank in board.ranks.items() if row not in ranks or row.first.preset == board.preset
            }
        return formats.long_form(self.rows if rows is None else rows, ranks, self.metrics)

    def write(self, folder: Path, figure_format: str | None = None, extras: Extras | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / ".lock"), figures.style(in_a_column=True):
            charts = {}
            for board in self.boards:
                if figure := quality_against_time(board):
                    charts[id(board)] = inline_image(encode(figure, "svg"), "svg")
                    if figure_format:
                        file = folder / "figures" / f"{self.file_name(board)}.{figure_format}"
                        write_bytes(file, encode(figure, figure_format))
            write_records(folder, self.records)
            write_text(folder / "leaderboard.csv", formats.as_csv(self.long_form()))
            write_text(folder / "leaderboard.md", formats.as_markdown(self.tables))
            write_text(folder / "leaderboard.tex", as_latex(self.tables))
            write_text(folder / "leaderboard.bib", bibliography(self.tables))
            write_text(folder / "leaderboard.html", leaderboard_page(self.layouts, charts, extras or Extras()))

    def file_name(self, board: Board) -> str:
        """Of its figures. It names the task only where one data set serves several."""
        shared = sum(other.title == board.title for other in self.boards) > 1
        return re.sub(r"\W+", "_", f"{board.task} " * shared + board.title)[:80]
