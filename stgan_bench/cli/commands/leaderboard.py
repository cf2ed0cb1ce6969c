import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from rich.table import Column

from stgan_bench import figures
from stgan_bench.cli import display, gate
from stgan_bench.cli.extras import extras
from stgan_bench.cli.filters import Sources
from stgan_bench.config import compose
from stgan_bench.errors import UserError, describe
from stgan_bench.figures.files import encode
from stgan_bench.io.atomic import write_bytes
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.layout import Layout
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import Found, gather, read_records
from stgan_bench.runner.config import Folder, check


class LeaderboardConfig(Sources):
    published: bool
    revisions: Literal["last", "all"]
    layout: Literal["boards", "matrix"]
    out: Folder | None
    figures: Literal["pdf", "svg"] | None
    against: Folder | None


def run(overrides: Sequence[str]) -> None:
    config = check(LeaderboardConfig, compose.settings("leaderboard", overrides))
    only, folder = config.only, config.out or config.output_dir / "leaderboards" / "local"
    stored = read_records(config.against) if config.against else []
    stored = list(filter(only.admits, stored))
    if config.against and not any(record.status == "done" for record in stored):
        raise UserError(f"{config.against} holds no finished run to compare with.")
    if config.against and config.against.resolve() == folder.resolve():
        raise UserError(f"The new leaderboard would replace {folder}, which it is compared with. Add out=OTHER_DIR.")

    found = gather(config.output_dir, list(map(Path, config.merge)), config.published)
    leaderboard = Leaderboard(only.select(found.records), only.metric, config.revisions == "all", config.layout)
    leaderboard.write(folder, config.figures, extras(found, folder))
    show_tables([] if stored else leaderboard.tables, folder)
    if config.figures:
        _write_samples(leaderboard, found, folder, config.figures)
    display.show_damage(found.damaged)
    if stored:
        sys.exit(gate.judge(rows_of(stored), leaderboard.rows, found, folder))


def _write_samples(leaderboard: Leaderboard, found: Found, folder: Path, suffix: str) -> None:
    """For each board, the first seed of every row whose run folder is here."""
    for board in leaderboard.boards:
        here = {board.name(row): [*filter(found.is_local, row.done)] for row in board.rows if not row.superseded}
        if not (runs := {name: found.folder_of(records[0]) for name, records in here.items() if records}):
            continue
        from stgan_bench.runner.gallery import side_by_side

        file = folder / "figures" / f"{leaderboard.file_name(board)}_samples.{suffix}"
        try:
            with figures.style(in_a_column=True):
                write_bytes(file, encode(side_by_side(runs), suffix))
            display.say(f"Samples beside real records: {display.near(file)}")
        except UserError as error:
            display.say(f"The samples of {board.title} are not drawn. {describe(error)}", "yellow")


def show_tables(layouts: Sequence[Layout], folder: Path) -> None:
    for layout in layouts:
        headings, lines = ["", "model", *layout.headings], [formats.texts(line) for line in layout.lines]
        widths = [max(map(len, column)) + 3 for column in zip(headings, *lines, strict=True)]
        kept = list(range(len(headings)))
        while sum(widths[index] for index in kept) > display.console.width and len(kept) > 5:
            del kept[-3 if layout.board else -1]  # the last score; the seeds and the time stay
        table = display.table(
            *(Column(headings[i], justify="left" if i < 2 else "right", no_wrap=i != 1) for i in kept)
        )
        for line, texts in zip(layout.lines, lines, strict=True):
            if line.kind == "run" or any(line.cells[index - 2].value is not None for index in kept[2:]):
                table.add_row(*(texts[index] for index in kept), style=None if line.kind == "run" else "dim")
        display.say(layout.title, "bold")
        display.console.print(table)
    display.say(
        f"Leaderboard, with every score: {display.near(folder / 'leaderboard.html')} (and .csv, .md, .tex, .bib)"
    )
