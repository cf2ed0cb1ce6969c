"""The leaderboard as one page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from stgan_bench.io.text import slug
from stgan_bench.leaderboard.boards import Board
from stgan_bench.leaderboard.layout import LEGEND, Layout, spread_cell
from stgan_bench.leaderboard.matrix import Winner, matrices
from stgan_bench.leaderboard.rows import Row
from stgan_bench.pages import render

FIDELITY = {
    "code": "from its authors' code",
    "paper": "from its paper",
    "description": "inspired by a description",
    "ours": "ours",
}


@dataclass(frozen=True)
class Extras:
    """What the page shows beyond the records."""

    fidelity: Mapping[str, str] = field(default_factory=dict)  # by model, for records that do not say
    readings: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by task and metric, likewise
    reports: Mapping[int, str] = field(default_factory=dict)  # an address for a record, by its id()
    manual: str = ""  # its address, on a site

    def fidelity_of(self, row: Row | None) -> str:
        if row is None or row.first.kind == "external":
            return ""
        return row.first.fidelity or self.fidelity.get(row.first.model, "")

    def reports_of(self, row: Row | None) -> dict[int, str]:
        """By seed."""
        return {r.seed: self.reports[id(r)] for r in (row.done if row else []) if id(r) in self.reports}

    def reading(self, board: Board, metric: str) -> str:
        return board.metrics[metric].reading or self.readings.get((board.task, metric), "")


def leaderboard_page(layouts: Sequence[Layout], charts: Mapping[int, str], extras: Extras) -> str:
    """`charts` holds an image's source by its board's id()."""
    boards = [table.board for table in layouts if table.board]
    anchors, used = {}, Counter[str]()
    for table in layouts:
        used[name := slug(f"{table.task} {table.title}")] += 1
        anchors[id(table.board or table)] = name + f"-{used[name]}" * (used[name] > 1)
    fidelities = {extras.fidelity_of(row) for board in boards for row in board.rows}
    return render(
        "leaderboard.html",
        tables=layouts,
        winners=list(map(Winner.of, boards)),
        matrices=list(matrices(boards)),
        tasks=list(dict.fromkeys(board.task for board in boards)),
        data=sorted({board.data for board in boards}),
        fidelities={name: FIDELITY.get(name, name) for name in sorted(fidelities - {""})},
        anchor=lambda part: anchors[id(part)],
        chart=lambda board: charts.get(id(board)),
        score=lambda board, row: spread_cell(board.score(row, board.rank_by)).text,
        extras=extras,
        legend=LEGEND,
    )
