"""Quality against training time, for one board."""

from math import ceil

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from stgan_bench import figures
from stgan_bench.figures.labels import labels
from stgan_bench.leaderboard.boards import Board

MARKERS, SHORTEST_SECONDS, MOST = "osD^vPX", 0.1, 20
PLOT, AXIS, LINE = 1.7, 0.4, 0.125  # heights in inches. They are fixed, since a layout engine would triple the time


def quality_against_time(board: Board) -> Figure | None:
    """It is one column wide."""
    points = [
        (row, score, max(row.train_seconds, SHORTEST_SECONDS))
        for row in board.rows
        if row.train_seconds is not None and not (row.is_barred or row.superseded)
        if (score := board.score(row, board.rank_by))
    ][:MOST]
    if len(points) < 2:
        return None
    names = labels([board.name(row) + " (published)" * row.first.published for row, *_ in points], 44)
    columns = 1 if max(map(len, names)) > 20 else 2
    below = AXIS + LINE * ceil((len(points) + 1) / columns) + 0.1
    height = below + PLOT + 0.1
    figure = Figure((figures.COLUMN, height))
    panel = figure.add_axes((0.18, below / height, 0.79, PLOT / height))
    handles = []
    for index, (row, score, seconds) in enumerate(points):
        hollow = "white" if row.first.kind == "baseline" else None
        handles.append(panel.errorbar(seconds, score.mean, score.std, fmt=MARKERS[index % len(MARKERS)], mfc=hollow)[0])
    if (real := board.real(board.rank_by)) is not None:
        handles.append(panel.axhline(real, **figures.OTHER.line))
        names.append("real data")
    figures.log_scale(panel.xaxis)
    panel.xaxis.set_minor_locator(NullLocator())
    times = [seconds for *_, seconds in points]
    panel.xaxis.set_major_locator(LogLocator(subs=(1, 3) if max(times) < 30 * min(times) else (1,)))
    better = "lower" if board.sign > 0 else "higher"
    panel.set(
        xlim=(min(times) / 4, max(times) * 4),
        xlabel="training time (s)",
        ylabel=f"{board.rank_by} ({better} is better)",
    )
    figure.legend(
        handles, names, loc="lower center", ncols=columns, labelspacing=0.25, columnspacing=1, handletextpad=0.3
    )
    return figure
