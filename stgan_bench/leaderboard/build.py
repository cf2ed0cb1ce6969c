"""Every file of a leaderboard, from run records alone, and byte for byte the same each time."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from stgan_bench.io import figures
from stgan_bench.io.atomic import write_bytes, write_text
from stgan_bench.io.pages import inline_image, render
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.boards import boards_of
from stgan_bench.leaderboard.chart import quality_against_time
from stgan_bench.leaderboard.layout import LEGEND, fold_tables, layout
from stgan_bench.leaderboard.rows import Row, rows_of
from stgan_bench.leaderboard.store import write_records
from stgan_bench.records.record import Record


@dataclass
class Leaderboard:
    records: Sequence[Record]
    metrics: Collection[str] = ()  # all, if empty
    earlier: bool = False  # whether to show what earlier code or earlier defaults trained

    def __post_init__(self) -> None:
        self.rows = rows_of(self.records, self.earlier)
        self.boards = boards_of(self.rows)
        layouts = [*fold_tables(self.boards), *(layout(board, self.metrics) for board in self.boards)]
        self.layouts = sorted(layouts, key=lambda table: (table.task != "series", table.task))

    def long_form(self, rows: Sequence[Row] | None = None) -> Iterator[list[Any]]:
        """A baseline stands in several boards, and gets the rank that it has in its own preset's."""
        ranks: dict[Row, str] = {}
        for board in self.boards:
            ranks |= {
                row: rank for row, rank in board.ranks.items() if row not in ranks or row.first.preset == board.preset
            }
        return formats.long_form(self.rows if rows is None else rows, ranks, self.metrics)

    def write(self, folder: Path, figure_format: str | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / ".lock"), figures.style():
            charts = {}
            for index, table in enumerate(self.layouts):
                if table.board and (figure := quality_against_time(table.board)):
                    charts[index] = inline_image(figures.encode(figure, "svg"), "svg")
                    if figure_format:
                        name = re.sub(r"\W+", "_", table.title)[:80]
                        write_bytes(
                            folder / "figures" / f"{name}.{figure_format}", figures.encode(figure, figure_format)
                        )
            write_records(folder, self.records)
            write_text(folder / "leaderboard.csv", formats.as_csv(self.long_form()))
            write_text(folder / "leaderboard.md", formats.as_markdown(self.layouts))
            write_text(folder / "leaderboard.tex", formats.as_latex(self.layouts))
            page = render("leaderboard.html", tables=self.layouts, charts=charts, legend=LEGEND)
            write_text(folder / "leaderboard.html", page)
