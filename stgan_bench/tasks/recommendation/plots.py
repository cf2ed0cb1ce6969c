"""Rankings, shown only as sums over all users."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot
from stgan_bench.figures import GENERATED, REAL, grid, legend
from stgan_bench.tasks.recommendation.data import TOP, Rankings, VisitData
from stgan_bench.tasks.recommendation.metrics import hits, of_each

VISITORS = (1, 2, 3, 5, 9, 17)  # the fewest in each group of places
GROUPS = ("1", "2", "3–4", "5–8", "9–16", "more")


def _by_visitors(data: VisitData, places: NDArray) -> NDArray:
    visitors = data.visited.sum(0)[places[(places >= 0) & (places < len(data.known))]]
    return 100 * np.bincount(np.digitize(visitors, VISITORS[1:]), minlength=len(GROUPS)) / max(len(visitors), 1)


def plots(data: VisitData, given: Rankings) -> Iterator[Plot]:
    truths = {"next": data.next_visits("test").truth, "new": data.new_places("test").truth}
    titles = {"next": "the next visits", "new": "places that are new to the user"}
    kinds = [kind for kind in truths if len(given.get(kind, ()))]
    figure, panels = grid(len(kinds), columns=2, height=2.6)
    for panel, kind in zip(panels, kinds, strict=True):
        panel.bar(np.arange(TOP) + 1, 100 * hits(given[kind], truths[kind]).mean(0), color=GENERATED.colour)
        panel.set(title=titles[kind], xlabel="rank", ylabel="visited (%)", xticks=np.arange(TOP) + 1)
    yield Plot(
        "ranks", "How often the place at each rank was visited. The bars should fall from left to right.", figure
    )

    figure, panels = grid(len(kinds), columns=2, height=2.6)
    for panel, kind in zip(panels, kinds, strict=True):
        for places, look in ((truths[kind], REAL), (given[kind], GENERATED)):
            panel.plot(GROUPS, _by_visitors(data, places), marker=look.marker, **look.line)
        panel.set(title=titles[kind], xlabel="the place's visitors in training", ylabel="share (%)")
    legend(figure, visited=REAL.line, recommended=GENERATED.line)
    yield Plot("popularity", "Whether it recommends popular places more often than people go to them.", figure)


def breakdowns(data: VisitData, given: Rankings) -> Iterator[Breakdown]:
    """By how many of a week's last visits are to places where the user has been."""
    user, _, truth = data.next_visits("test")
    known = (truth >= 0) & (truth < len(data.known))
    familiar = known & data.visited[user.repeat(truth.shape[1]), (truth * known).ravel()].reshape(truth.shape)
    kind = familiar.any(1) * 1 + (familiar == (truth >= 0)).all(1)
    kinds, scores = np.unique(kind), of_each(given["next"], truth)
    means = {name: np.array([scores[name][kind == each].mean() for each in kinds]) for name in ("ndcg", "recall_10")}
    names = np.array(["only new places", "some new places", "only familiar places"])[kinds].tolist()
    yield Breakdown("ending", names, means, {"weeks": np.bincount(kind)[kinds]})


def glance(panel: Axes, data: VisitData, given: Rankings | None) -> None:
    places, look = (data.next_visits("test").truth, REAL) if given is None else (given["next"], GENERATED)
    panel.bar(GROUPS, _by_visitors(data, places), color=look.colour)
    panel.set(xlabel="visitors", ylabel="share (%)")
