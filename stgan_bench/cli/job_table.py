"""How a sweep's jobs stand: a live table on a terminal, and a line for each change elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group
from rich.live import Live
from rich.table import Column

from stgan_bench.cli import display
from stgan_bench.cli.pool import Job

STYLES = {"running": "cyan", "failed": "red", "queued": "dim", "done": "green", "stopped": "yellow"}


def tally(jobs: Sequence[Job]) -> str:
    counts = Counter(job.state for job in jobs)
    return ", ".join(f"{counts[state]} {state}" for state in STYLES if counts[state])  # type: ignore[index]


@contextmanager
def watching(jobs: Sequence[Job]) -> Iterator[Callable[[Job], None]]:
    """Yields what to call when a job's state has changed."""
    if not display.console.is_terminal:
        yield lambda job: display.say(f"{job.state:<8}{job.label}" + (f": {job.line}" if job.state == "failed" else ""))
        return

    def view() -> Group:
        table = display.table(Column("state", no_wrap=True), Column("job", no_wrap=True), Column(no_wrap=True, ratio=1))
        table.expand = True
        by_urgency = sorted(jobs, key=lambda job: list(STYLES).index(job.state))
        for job in by_urgency[: max(display.console.height - 8, 4)]:
            table.add_row(
                job.state, job.label, job.line * (job.state in ("running", "failed")), style=STYLES[job.state]
            )
        return Group(table, tally(jobs))

    with Live(console=display.console, get_renderable=view, refresh_per_second=2, transient=True):
        yield lambda job: None
