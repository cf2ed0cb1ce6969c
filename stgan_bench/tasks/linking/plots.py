"""How well weeks are linked, shown only as sums over all users."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot
from stgan_bench.figures import GENERATED, OTHER, REAL, grid, legend
from stgan_bench.tasks.linking.data import TOP, WeekData

LENGTHS = {"1–4": 1, "5–9": 5, "10–14": 10, "15–19": 15, "20–39": 20, "40 or more": 40}  # and the fewest visits of each


def _right(data: WeekData, users: NDArray) -> NDArray:
    """(W, TOP): whether the week's user is among the first so many."""
    return (users == data.weeks["test"].user[:, None]).cumsum(1) > 0


def plots(data: WeekData, users: NDArray) -> Iterator[Plot]:
    right, ranks, truth = _right(data, users), np.arange(TOP) + 1, data.weeks["test"].user
    figure, [panel] = grid(1, columns=1, height=2.6)
    panel.plot(ranks, 100 * right.mean(0), marker="o", **GENERATED.line)
    panel.plot(ranks, 100 * (ranks / len(data.spec.users)).clip(max=1), **OTHER.line)
    panel.set(xlabel="guesses", ylabel="weeks linked (%)", xticks=ranks, ylim=(0, 102))
    legend(figure, model=GENERATED.line, chance=OTHER.line)
    yield Plot("guesses", "The share of held-out weeks whose user is among the first guesses.", figure)

    tested = np.unique(truth)
    figure, [panel] = grid(1, columns=1, height=2.6)
    panel.hist(
        100 * np.bincount(truth, right[:, 0])[tested] / np.bincount(truth)[tested],
        10,
        range=(0, 100),
        color=GENERATED.colour,
    )
    panel.set(xlabel="a user's weeks that are linked (%)", ylabel="users")
    yield Plot("users", "How exposed the users are. Those on the right are recognised in every week.", figure)


def breakdowns(data: WeekData, users: NDArray) -> Iterator[Breakdown]:
    right, group = _right(data, users), np.digitize(data.weeks["test"].length, list(LENGTHS.values())) - 1
    groups, counts = np.unique(group, return_counts=True)
    scores = {name: np.bincount(group, right[:, k])[groups] / counts for name, k in (("accuracy", 0), ("top_5", -1))}
    yield Breakdown("length", [f"{list(LENGTHS)[each]} visits" for each in groups], scores, {"weeks": counts})


def glance(panel: Axes, data: WeekData, users: NDArray | None) -> None:
    shares, look = (np.ones(TOP), REAL) if users is None else (_right(data, users).mean(0), GENERATED)
    panel.bar(np.arange(TOP) + 1, 100 * shares, color=look.colour)
    panel.set(xlabel="guesses", ylabel="weeks linked (%)")
