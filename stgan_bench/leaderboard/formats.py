"""The leaderboard as CSV and Markdown."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from stgan_bench.io.text import for_markdown, for_spreadsheet
from stgan_bench.leaderboard.layout import LEGEND, Layout, Line
from stgan_bench.leaderboard.rows import Row, Spread

COLUMNS = (
    *("task", "data", "model", "variant", "preset", "metric", "mean", "std", "seeds", "train_seconds"),
    *("revision", "rank", "flags"),
)


def long_form(rows: Sequence[Row], ranks: Mapping[Row, str], only: Collection[str] = ()) -> Iterator[list[Any]]:
    """A line for each row and metric. Failed and diverged seeds are counted as the metric `failed_seeds`."""
    for row in rows:
        first, seconds = row.first, row.train_seconds
        scores = {name: score for name, score in sorted(row.scores.items()) if not only or name in only}
        if row.failed:
            scores["failed_seeds"] = Spread(len(row.failed), None, len(row.records))
        model = f"{first.model} (published)" if first.published else first.model
        standing = [first.revision, int(ranks[row].rstrip("=")) if row in ranks else None, " ".join(row.flags)]
        for name, score in scores.items():
            figures = [score.mean, score.std, score.seeds, None if seconds is None else round(seconds, 1)]
            yield [first.task, first.data, model, row.variant, first.preset, name, *figures, *standing]


def as_csv(lines: Iterator[list[Any]]) -> str:
    def text(value: Any) -> Any:
        return (
            for_spreadsheet(value) if isinstance(value, str) else f"{value:.8g}" if isinstance(value, float) else value
        )

    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([COLUMNS, *(map(text, line) for line in lines)])
    return buffer.getvalue()


def texts(line: Line) -> list[str]:
    return [
        line.rank,
        f"{line.name} ({line.remark})" if line.remark else line.name,
        *(cell.text for cell in line.cells),
    ]


def markdown_table(headings: Sequence[str], lines: Sequence[Sequence[str]], left: int) -> str:
    """The first `left` columns are text, and the others numbers."""
    head, *body = ([for_markdown(cell) for cell in line] for line in (headings, *lines))
    rule = ["---"] * left + ["--:"] * (len(head) - left)
    return "".join(f"| {' | '.join(line)} |\n" for line in (head, rule, *body))


def as_markdown(layouts: Sequence[Layout]) -> str:
    parts = [f"# Leaderboard\n\n{LEGEND}\n"]
    for table in layouts:
        parts.append(f"## {for_markdown(table.title)}\n")
        unranked = int(not table.board)
        head, *body = (line[unranked:] for line in (["rank", "model", *table.headings], *map(texts, table.lines)))
        parts.append(markdown_table(head, body, 2 - unranked))
        parts += [f"{note}\n" for note in table.notes]
    return "\n".join(parts)
