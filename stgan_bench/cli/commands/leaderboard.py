import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from rich.table import Column

from stgan_bench.cli import display, gate
from stgan_bench.cli.filters import Sources
from stgan_bench.config import compose
from stgan_bench.errors import UserError
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.layout import Layout
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import gather, read_records, select
from stgan_bench.runner.config import Folder, check


class LeaderboardConfig(Sources):
    published: bool
    revisions: Literal["last", "all"]
    out: Folder | None
    figures: Literal["pdf", "svg"] | None
    against: Folder | None


def run(overrides: Sequence[str]) -> None:
    config = check(LeaderboardConfig, compose.settings("leaderboard", overrides))
    only, folder = config.only, config.out or config.output_dir / "leaderboards" / "local"
    stored = read_records(config.against) if config.against else []
    stored = [r for r in stored if r.model in (only.model or [r.model]) and r.data in (only.data or [r.data])]
    if config.against and not any(record.status == "done" for record in stored):
        raise UserError(f"{config.against} holds no finished run to compare with.")
    if config.against and config.against.resolve() == folder.resolve():
        raise UserError(f"The new leaderboard would replace {folder}, which it is compared with. Add out=OTHER_DIR.")

    found = gather(config.output_dir, list(map(Path, config.merge)), config.published)
    records = select(found.records, only.model, only.data, only.metric)
    leaderboard = Leaderboard(records, only.metric, earlier=config.revisions == "all")
    leaderboard.write(folder, config.figures)
    show_tables([] if stored else leaderboard.layouts, folder)
    display.show_damage(found.damaged)
    if stored:
        sys.exit(gate.judge(rows_of(stored), leaderboard.rows, found, folder))


def show_tables(layouts: Sequence[Layout], folder: Path) -> None:
    for layout in layouts:
        headings, lines = ["", "model", *layout.headings], [formats.texts(line) for line in layout.lines]
        widths = [max(map(len, column)) + 3 for column in zip(headings, *lines, strict=True)]
        kept = list(range(len(headings)))
        while sum(widths[index] for index in kept) > display.console.width and len(kept) > 5:
            del kept[-3]  # the last score; the seeds and the time stay
        table = display.table(
            *(Column(headings[i], justify="left" if i < 2 else "right", no_wrap=i != 1) for i in kept)
        )
        for line, texts in zip(layout.lines, lines, strict=True):
            if line.kind == "run" or any(line.cells[index - 2].value is not None for index in kept[2:]):
                table.add_row(*(texts[index] for index in kept), style=None if line.kind == "run" else "dim")
        display.say(layout.title, "bold")
        display.console.print(table)
    display.say(f"Leaderboard, with every score: {display.near(folder / 'leaderboard.html')} (and .csv, .md, .tex)")
