"""Many boards at a glance: models against data sets, and the best of each board."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from stgan_bench.io.text import number
from stgan_bench.leaderboard.boards import ANY_PRESET, Board, tied
from stgan_bench.leaderboard.layout import Cell, Layout, Line, marks, remark, spread_cell, value_cell
from stgan_bench.leaderboard.rows import Row


def matrices(boards: Sequence[Board], metrics: Collection[str] = ()) -> Iterator[Layout]:
    """One for each task, preset and metric. Without metrics, the one that ranks."""
    kinds = dict.fromkeys((board.task, board.preset) for board in boards)
    for task, preset in kinds:
        if preset == ANY_PRESET and any(other == task and name != preset for other, name in kinds):
            continue  # its boards stand in those of the task's presets
        group = [board for board in boards if board.task == task and board.preset in (preset, ANY_PRESET)]
        for metric in metrics or [group[0].rank_by]:
            if columns := [board for board in group if any(board.score(row, metric) for row in board.rows)]:
                yield _matrix(columns, preset, metric)


def _matrix(boards: list[Board], preset: str, metric: str) -> Layout:
    lines: dict[tuple[str, str], Line] = {}
    places = defaultdict(list)  # from 0 for the first of a board to 1 for its last
    for column, board in enumerate(boards):
        marked = marks(board, metric)
        for place, row in enumerate(board.rows):
            label = board.name(row), remark(row, flags=False)
            line = lines.setdefault(label, Line("", *label, [Cell("–")] * len(boards), row=row))
            cell = spread_cell(board.score(row, metric), mark=marked.get(row, ""))
            flags = ", ".join(row.flags)
            text = cell.text + f" ({flags})" * bool(flags)
            line.cells[column] = replace(cell, text=text, rank=board.ranks.get(row, ""), remark=flags)
            places[label].append(place / max(len(board.rows) - 1, 1))
    ordered = [lines[label] for label in sorted(lines, key=lambda label: fmean(places[label]))]
    real = [board.real(metric) for board in boards]
    if any(value is not None for value in real):
        ordered.append(Line("", "real data", "", list(map(value_cell, real)), "real"))
    first = boards[0]
    title = f"{first.task} · {preset} · {metric} {first.metrics[metric].arrow}".strip()
    return Layout(first.task, title, [board.data_name for board in boards], ordered, columns=boards)


@dataclass(frozen=True)
class Winner:
    """A board's best model, against its best baseline."""

    board: Board
    model: Row | None
    baseline: Row | None

    @classmethod
    def of(cls, board: Board) -> Winner:
        return cls(board, board.best("model", "external"), board.best("baseline"))

    @property
    def margin(self) -> str:
        scores = [row and self.board.score(row, self.board.rank_by) for row in (self.model, self.baseline)]
        if not (self.model and self.baseline and (ours := scores[0]) and (theirs := scores[1])):
            return "–"
        gain = self.board.sign * (theirs.mean - ours.mean)
        if tied(ours, self.baseline.over_seeds(theirs)):
            return "a tie"
        share = f" ({abs(gain / theirs.mean):.1%})" if theirs.mean > 0 and ours.mean >= 0 else ""
        return f"{'ahead' if gain > 0 else 'behind'} by {number(abs(gain))}{share}"
