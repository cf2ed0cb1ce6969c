import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from rich.table import Column

from stgan_bench.cli import compose, display
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text
from stgan_bench.io.dialect import Names
from stgan_bench.leaderboard import formats, regression
from stgan_bench.leaderboard.build import Leaderboard, select
from stgan_bench.leaderboard.layout import Layout
from stgan_bench.leaderboard.rows import Row, rows_of
from stgan_bench.leaderboard.store import gather, read_records
from stgan_bench.runner.config import Folder, Settings, check


class Only(Settings):
    model: Names
    data: Names
    metric: Names


class LeaderboardConfig(Settings):
    output_dir: Folder
    merge: Names
    published: bool
    only: Only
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

    records = gather(config.output_dir, list(map(Path, config.merge)), config.published)
    leaderboard = Leaderboard(select(records, only.model, only.data), only.metric)
    leaderboard.write(folder, config.figures)
    show_tables([] if stored else leaderboard.layouts, folder)
    if stored:
        sys.exit(_gate(rows_of(stored), leaderboard.rows, folder))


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


def _gate(stored: Sequence[Row], current: Sequence[Row], folder: Path) -> int:
    changes = regression.compare(stored, current)
    table = display.table(
        *regression.HEADINGS[:5], *(Column(name, justify="right") for name in regression.HEADINGS[5:])
    )
    for change in changes:
        table.add_row(*change.cells(), style="red" if change.exit_code else None)
    code = max(change.exit_code for change in changes)
    verdicts = ["No regression.", "Regression.", "Some rows cannot be compared: their data or their metric differs."]
    verdict = verdicts[code]
    summary = formats.markdown_table(regression.HEADINGS, [change.cells() for change in changes], left=5)
    write_text(folder / "regression.md", f"### {verdict}\n\n{summary}")
    display.console.print(table)
    display.say(f"{verdict} As Markdown: {display.near(folder / 'regression.md')}", "bold")
    return code
