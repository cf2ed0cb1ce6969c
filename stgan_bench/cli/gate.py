"""The regression gate as a command: today's rows against stored ones, once it is sure that they are today's."""

from collections.abc import Sequence
from pathlib import Path

from rich.table import Column

from stgan_bench.cli import display
from stgan_bench.config import catalogue, compose
from stgan_bench.config.overrides import override
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text
from stgan_bench.leaderboard import formats, regression
from stgan_bench.leaderboard.rows import Row
from stgan_bench.leaderboard.store import Found
from stgan_bench.records.record import Record
from stgan_bench.runner.config import RunConfig, check

VERDICTS = ("No regression.", "Regression.", "Some rows cannot be compared.")


def why_stale(record: Record, folder: Path) -> str | None:
    """A run is stale if its own command would now train another."""
    from stgan_bench.runner.folder import RunFolder
    from stgan_bench.runner.identity import Identity
    from stgan_bench.runner.parts import load_task

    try:
        stored = RunFolder(folder).read_config()
        with catalogue.including(place for place in stored.config_dirs if place.is_dir()):
            words = [
                f"model={record.model}",
                f"data={record.data}",
                f"task={record.task}",
                f"preset={record.preset}",
                *record.variant,
            ]
            config = check(
                RunConfig, compose.run_values(list(map(override, words))) | {"output_dir": folder.absolute().parents[4]}
            )
            now = Identity.of(config, load_task(config.data), record.data_hash)
    except UserError as error:
        return str(error)
    if now.config_id == record.config_id:
        return None
    return f"{now.changed_since(record) or 'A default'} changed since it was trained."


def judge(stored: Sequence[Row], current: Sequence[Row], found: Found, folder: Path) -> int:
    """The exit code. Merged records were trained elsewhere, and are taken as they are."""
    reasons: dict[Row, str] = {}

    def is_stale(row: Row) -> bool:
        record = row.first
        if record.kind != "external" and found.is_local(record) and (why := why_stale(record, found.folder_of(record))):
            reasons[row] = f"{record.model} on {record.data} is stale: {why} Train it again."
        return row in reasons

    changes = regression.compare(stored, current, is_stale)
    code = max(2 * bool(found.damaged), *(change.exit_code for change in changes))
    table = display.table(
        *regression.HEADINGS[:5], *(Column(name, justify="right") for name in regression.HEADINGS[5:])
    )
    for change in changes:
        table.add_row(*change.cells(), style="red" if change.exit_code else None)
    summary = formats.markdown_table(regression.HEADINGS, [change.cells() for change in changes], left=5)
    write_text(folder / "regression.md", f"### {VERDICTS[code]}\n\n{summary}")
    display.console.print(table)
    for reason in reasons.values():
        display.say(reason, "red")
    display.say(f"{VERDICTS[code]} As Markdown: {display.near(folder / 'regression.md')}", "bold")
    return code
