"""What the terminal shows: progress, notes and a run's scores."""

import os
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, override

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from stgan_bench import events
from stgan_bench.config import catalogue
from stgan_bench.io.text import number

if TYPE_CHECKING:
    from stgan_bench.records.record import Record

# Names are users' text, never markup; and a path on one line can be copied.
console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = 200
LINE_SECONDS = 10
TONES = {"good": "green", "mixed": "yellow", "bad": "red"}


def say(text: str, style: str = "") -> None:
    console.print(text, style=style, soft_wrap=True)


def near(path: Path) -> str:
    """Relative to here, if it lies below."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


def table(*columns: str | Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)


def _values(values: Mapping[str, float]) -> str:
    return "  ".join(f"{name} {value:.3g}" for name, value in values.items())


class Lines(events.Listener):
    """For a pipe or a log: a line every few seconds, and one at the end of each piece of work."""

    def __init__(self) -> None:
        self.label, self.first, self.started, self.printed = "", 0, 0.0, 0.0

    @override
    def note(self, text: str) -> None:
        say(text)

    @override
    def progress(self, label: str, done: int, total: int, values: Mapping[str, float]) -> None:
        now = time.monotonic()
        if label != self.label or done < self.first:
            self.label, self.first, self.started, self.printed = label, done, now, now
        if total > 1 and (done == total or now - self.printed > LINE_SECONDS):
            left = (now - self.started) / max(done - self.first, 1) * (total - done)
            say(f"{label} {done}/{total}  {timedelta(seconds=round(left))} left  {_values(values)}".rstrip())
            self.printed = now
        if done == total:
            self.label = ""


class Bars(events.Listener):
    def __init__(self, bars: Progress) -> None:
        self.bars = bars
        self.running: dict[str, TaskID] = {}

    @override
    def note(self, text: str) -> None:
        say(text)

    @override
    def progress(self, label: str, done: int, total: int, values: Mapping[str, float]) -> None:
        if label not in self.running:
            self.running[label] = self.bars.add_task(label, total=total, completed=done, values="")
        self.bars.update(self.running[label], completed=done, total=total, values=_values(values))
        if done >= total:
            self.bars.remove_task(self.running.pop(label))
            if values:
                say(f"{label}: {done:,} iterations  {_values(values)}", "dim")


@contextmanager
def showing_progress() -> Iterator[None]:
    if not console.is_terminal:
        with events.listening(Lines()):
            yield
        return
    bars = Progress(
        TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        BarColumn(16),
        MofNCompleteColumn(table_column=Column(no_wrap=True)),
        TimeRemainingColumn(table_column=Column(no_wrap=True)),
        TextColumn("{task.fields[values]}", "dim", markup=False, table_column=Column(ratio=1)),
        console=console,
        refresh_per_second=4,
        transient=True,
        expand=True,
    )
    with bars, events.listening(Bars(bars)):
        yield


def show_whole(table: Table) -> None:
    """Wider than the terminal if need be, so that no path is cut."""
    table.width = console.measure(table, options=console.options.update_width(10_000)).maximum
    console.print(table, crop=False)


def show_damage(messages: Sequence[str]) -> None:
    for message in messages:
        say(message, "red")
    if messages:
        say(f"Records left out because they cannot be read: {len(messages)}. Their train commands mend them.", "red")


def show_facts(facts: Mapping[str, str]) -> None:
    grid = Table.grid(Column(style="dim", no_wrap=True), Column(), padding=(0, 2))
    for heading, line in facts.items():
        grid.add_row(heading, line)
    console.print(grid)


def show_result(record: Record, folder: Path) -> None:
    from stgan_bench.records.verdict import Verdict

    scores = table("score", Column(record.model, justify="right"), Column("real data", justify="right"))
    for name, score in record.scores.items():
        style = "bold" if name == record.rank_by else None
        scores.add_row(
            f"{name} {record.metrics[name].arrow}", number(score), number(record.real.get(name)), style=style
        )
    console.print(scores)
    if record.real_records:
        parts = ", ".join(part for part in record.real_records if not part.startswith("plots/"))
        say(f"Real records are in this run's plots and in: {parts}. Share them only as you would the data.", "dim")
    training = "" if record.kind == "external" else f"Training took {record.seconds['train']:,.0f} s. "
    sampling = f", of which {record.sampling_seconds:,.1f} s made the test samples" if record.sampling_seconds else ""
    say(f"{training}Scoring took {record.seconds['eval']:,.0f} s{sampling}. Peak memory: {record.peak_memory_mb:,} MB.")
    verdict = Verdict.of(record)
    say(f"\n{verdict.headline}", f"bold {TONES[verdict.tone]}")
    for reason in verdict.reasons:
        say(f"  {reason}")
    say(f"Run:    {near(folder)}")
    if record.kind != "external" and record.data.startswith("custom_"):
        out = catalogue.entry("task", record.task)["_out_"]
        say(f"Sample: {shlex.join(['stgan-bench', 'sample', f'run={near(folder)}', f'out={out}'])}")
    say(f"Report: {near(folder / 'report.html')}", "bold")
