"""Every file of a leaderboard, from run records alone, and byte for byte the same each time."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import filelock

from stgan_bench.errors import UserError, unknown
from stgan_bench.io import figures
from stgan_bench.io.atomic import write_bytes, write_text
from stgan_bench.io.pages import inline_image, render
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.boards import boards_of
from stgan_bench.leaderboard.chart import quality_against_time
from stgan_bench.leaderboard.layout import LEGEND, fold_tables, layout
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import write_records
from stgan_bench.record import Record


def select(records: Sequence[Record], models: Collection[str], data: Collection[str]) -> list[Record]:
    for kind, wanted in (("model", models), ("data", data)):
        present = {getattr(record, kind) for record in records}
        if absent := sorted(set(wanted) - present):
            raise unknown(f"{kind} among these runs:", absent[0], present)
    chosen = [r for r in records if (not models or r.model in models) and (not data or r.data in data)]
    if not chosen:
        raise UserError("No run matches these filters.")
    return chosen


@dataclass
class Leaderboard:
    records: Sequence[Record]
    metrics: Collection[str] = ()  # all, if empty

    def __post_init__(self) -> None:
        scored = {name for record in self.records for name in record.scores}
        if absent := sorted(set(self.metrics) - scored):
            raise unknown("metric among these runs:", absent[0], scored)
        self.rows = rows_of(self.records)
        self.boards = boards_of(self.rows)
        layouts = [*fold_tables(self.boards), *(layout(board, self.metrics) for board in self.boards)]
        self.layouts = sorted(layouts, key=lambda table: (table.task != "series", table.task))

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
            write_text(folder / "leaderboard.csv", formats.as_csv(formats.long_form(self.rows, self.metrics)))
            write_text(folder / "leaderboard.md", formats.as_markdown(self.layouts))
            write_text(folder / "leaderboard.tex", formats.as_latex(self.layouts))
            page = render("leaderboard.html", tables=self.layouts, charts=charts, legend=LEGEND)
            write_text(folder / "leaderboard.html", page)
