"""Quality against training time, for one board."""

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from stgan_bench.io import figures
from stgan_bench.leaderboard.boards import Board

MARKERS, SHORTEST_SECONDS = "osD^vP", 0.1


def quality_against_time(board: Board) -> Figure | None:
    points = [
        (row, score, max(row.train_seconds, SHORTEST_SECONDS))
        for row in board.ranks
        if row.train_seconds is not None and (score := board.score(row, board.rank_by))
    ]
    if len(points) < 2:
        return None
    figure = Figure((6.4, 3.0))
    panel = figure.add_axes((0.11, 0.16, 0.62, 0.8))  # fixed margins: a layout engine would triple the time
    for index, (row, score, seconds) in enumerate(points[:20]):
        label = figures.short(row.first.model, 18).lstrip("_") + " (published)" * row.first.published
        hollow = "white" if row.first.kind == "baseline" else None
        panel.errorbar(seconds, score.mean, score.std, fmt=MARKERS[index % len(MARKERS)], mfc=hollow, label=label)
    if (real := board.real(board.rank_by)) is not None:
        panel.axhline(real, color=figures.INK, linestyle=":", label="real data")
    figures.log_scale(panel.xaxis)
    panel.xaxis.set_minor_locator(NullLocator())
    times = [seconds for *_, seconds in points]
    better = "lower" if board.sign > 0 else "higher"
    panel.set(
        xlim=(min(times) / 4, max(times) * 4),
        xlabel="training time (s)",
        ylabel=f"{board.rank_by} ({better} is better)",
    )
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8, labelspacing=0.25)
    return figure
