"""A board as lines of text cells. The terminal, Markdown, LaTeX and the page all show these."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from stgan_bench.io.text import number
from stgan_bench.leaderboard.boards import Board
from stgan_bench.leaderboard.rows import Row, Spread

LEGEND = (
    "± is the standard deviation over training seeds. = marks a tie: the difference is within two standard errors. "
    "Of a model's variants, the best on validation is ranked. A flagged row ranks below all others, and one that "
    "copies, or has too few samples, is not ranked."
)
type Mark = Literal["best", "tied", ""]  # `tied` is with the best


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # to sort by
    spread: Spread | None = None  # of a score, for formats that choose their own decimals
    mark: Mark = ""
    rank: str = ""  # in a matrix
    remark: str = ""


@dataclass
class Line:
    rank: str
    name: str
    remark: str
    cells: list[Cell]
    kind: Literal["run", "real", "paper"] = "run"
    command: str = ""
    row: Row | None = None  # one that it shows


@dataclass
class Layout:
    task: str
    title: str
    headings: list[str]  # of the cells
    lines: list[Line]
    notes: list[str] = field(default_factory=list)
    board: Board | None = None  # if it shows one alone
    metrics: list[str] = field(default_factory=list)  # of that board, in the first cells
    columns: list[Board] = field(default_factory=list)  # or else the boards that its cells are from


@cache
def papers() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("papers.yaml").read_bytes())


def reported(board: Board) -> list[dict[str, Any]]:
    """What papers report on this board's task and data."""
    same_data = [setting for setting in board.data_variant if not setting.startswith("data.holdout=")]
    return papers()["tasks"].get(board.task, {}).get("figures", {}).get(" ".join([board.data, *same_data]), [])


def spread_cell(spread: Spread | None, seeds: int = 0, mark: Mark = "") -> Cell:
    if spread is None:
        return Cell("–")
    deviation = "" if spread.std is None else f" ± {number(spread.std)}"
    fewer = f"n={spread.seeds}" * (spread.seeds < seeds)
    return Cell(number(spread.mean) + deviation + f" ({fewer})" * bool(fewer), spread.mean, spread, mark, remark=fewer)


def marks(board: Board, metric: str) -> dict[Row, Mark]:
    """A guard has no best: it is there to show what is wrong."""
    info = board.metrics.get(metric)
    groups = board.groups(metric) if info and info.better and not info.guard else []
    if sum(map(len, groups)) < 2:
        return {}
    means = {row: score.mean for row in groups[0] if (score := board.score(row, metric))}
    return {row: "best" if mean == means[groups[0][0]] else "tied" for row, mean in means.items()}


def value_cell(value: float | None) -> Cell:
    return spread_cell(None if value is None else Spread(value, None, 1))


def _seeds(row: Row) -> Cell:
    statuses = [record.status for record in row.records if record.status != "done"]
    others = [f"{statuses.count(status)} {status}" for status in sorted(set(statuses))]
    return Cell(", ".join([str(len(row.done)), *others]), len(row.done))


def remark(row: Row, flags: bool = True) -> str:
    first = row.first
    kind = {"baseline": ["baseline"], "external": ["made elsewhere"], "model": []}[first.kind]
    remarks = [*kind, *["published by stgan-bench"] * first.published, *row.flags * flags]
    if row.superseded:
        remarks.append(f"revision {first.revision} in {first.config_id}, last used {first.used[:10]}")
    return ", ".join(remarks)


def layout(board: Board, only: Collection[str] = ()) -> Layout:
    """`only` picks metrics; the one that ranks always stays, with its guards."""
    shown = [name for name, info in board.metrics.items() if not only or info.guard or name in (*only, board.rank_by)]
    shown = sorted(
        (name for name in shown if any(board.score(row, name) for row in board.rows)), key=board.rank_by.__ne__
    )
    variants = len({(row.first.model, row.first.published) for row in board.rows}) < len(board.rows)
    extras = [*["validation"] * variants, "seeds", "train s"]
    lines, marked = [], {name: marks(board, name) for name in shown}
    for row in board.rows:
        seconds = Cell("–") if row.train_seconds is None else Cell(f"{row.train_seconds:,.0f}", row.train_seconds)
        cells = [spread_cell(board.score(row, name), len(row.done), marked[name].get(row, "")) for name in shown]
        cells += [*[spread_cell(row.validation)] * variants, _seeds(row), seconds]
        command = "" if row.first.kind == "external" else row.first.command([record.seed for record in row.records])
        lines.append(Line(board.ranks.get(row, ""), board.name(row), remark(row), cells, "run", command, row))

    blanks = [Cell("")] * len(extras)
    real = [board.real(name) for name in shown]
    if any(value is not None for value in real):
        lines.append(Line("", "real data", "", [*map(value_cell, real), *blanks], "real"))
    notes = list(_notes(board))
    for figure in reported(board):
        if any(name in figure for name in shown):
            cells = [*(value_cell(figure.get(name)) for name in shown), *blanks]
            lines.append(Line("", figure["model"], f"as reported in {figure['source']}", cells, "paper"))
    if any(line.kind == "paper" for line in lines):
        notes.append(f"Reported figures come from other implementations. {papers()['tasks'][board.task]['caveat']}")
    headings = [f"{name} {board.metrics[name].arrow}".strip() for name in shown]
    return Layout(board.task, board.title, [*headings, *extras], lines, notes, board, shown)


def _notes(board: Board) -> Iterator[str]:
    if not any(row.first.kind == "baseline" for row in board.rows):
        yield "No baseline has run on this split. Train one (stgan-bench list names them), or add published=true."
    hidden = [(row, other) for row in board.rows for other in row.others if other not in board.rows]
    if count := sum(len(other.records) for row, other in hidden if other.used <= row.used):
        yield f"Runs left out because earlier code or earlier defaults trained them: {count}. revisions=all shows them."
    if count := sum(len(other.records) for row, other in hidden if other.used > row.used):
        yield f"Newer runs that are not finished, and so not shown: {count}."
    if any(row.first.kind == "model" and len(row.done) == 1 for row in board.ranks):
        yield "With one seed the noise is unknown, and so a rank is provisional."


def fold_tables(boards: Sequence[Board]) -> Iterator[Layout]:
    """Where papers report several folds and their unweighted average, so does the leaderboard."""
    for name, study in papers()["folds"].items():
        folds = [board for board in boards if board.data in study["data"] and not board.data_variant]
        for preset in sorted({board.preset for board in folds}):
            by_fold = {board.data: board for board in folds if board.preset == preset}
            rows: dict[tuple[str, str], dict[str, Row]] = {}
            for fold, board in by_fold.items():
                for row in board.rows:
                    rows.setdefault((board.name(row), remark(row)), {})[fold] = row
            for metrics in study["metrics"] if len(by_fold) > 1 else []:
                lines = [
                    Line("", *label, _fold_cells(of, study["data"], metrics), row=next(iter(of.values())))
                    for label, of in rows.items()
                ]
                lines.sort(key=lambda line: (line.cells[-1].value is None, line.cells[-1].value))
                _mark_lowest(lines)
                title = f"{name} · {preset} · {' / '.join(metrics)}"
                yield Layout(folds[0].task, title, [*study["data"], "average"], lines, columns=[*by_fold.values()])


def _mark_lowest(lines: Sequence[Line]) -> None:
    for column, cells in enumerate(zip(*(line.cells for line in lines), strict=True)):
        lowest = min((cell.value for cell in cells if cell.value is not None), default=None)
        for line, cell in zip(lines, cells, strict=True):
            if lowest is not None and cell.value == lowest:
                line.cells[column] = replace(cell, mark="best")


def _fold_cells(rows: dict[str, Row], folds: Sequence[str], metrics: Sequence[str]) -> list[Cell]:
    scores = [
        [rows[fold].scores[name].mean for name in metrics]
        if fold in rows and {*metrics} <= {*rows[fold].scores}
        else []
        for fold in folds
    ]
    average = [Spread.of(column).mean for column in zip(*scores, strict=True)] if all(scores) else []
    return [Cell(" / ".join(map(number, pair)), pair[0]) if pair else Cell("–") for pair in [*scores, average]]
