"""Chains, shown only as sums over all of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from matplotlib.axes import Axes
from numpy.typing import NDArray

from stgan_bench.contracts import Breakdown, Plot, Trial
from stgan_bench.figures import GENERATED, REAL, Look, grid, legend, log_scale
from stgan_bench.figures.labels import labels, name_ticks
from stgan_bench.tasks.activities.data import ChainData, Chains
from stgan_bench.tasks.activities.metrics import NEAREST, Summary, ratios

MAIN_CATEGORIES = 3  # that name an activity


def _shares(panel: Axes, values: NDArray, edges: NDArray, look: Look) -> None:
    counts = np.histogram(values.clip(edges[0], edges[-1]), edges)[0]
    panel.stairs(100 * counts / (counts.sum() or 1), edges, **look.line)


def plots(data: ChainData, chains: Chains) -> Iterator[Plot]:
    return (replace(plot, shows_real_records=data.has_few_users) for plot in _plots(data, chains))


def _plots(data: ChainData, chains: Chains) -> Iterator[Plot]:
    real, fake = (Summary.of(each, data.spec) for each in (data.chains("train"), chains))
    figure, panels = grid(5 if data.spec.has_positions else 3, columns=3, height=2.3)
    for summary, look in ((real, REAL), (fake, GENERATED)):
        _shares(panels[0], summary.length, np.unique(np.geomspace(2, 256, 22).round()) - 0.5, look)
        for panel, shares in zip(panels[1:3], summary.hour.reshape(2, 24), strict=True):
            panel.stairs(100 * shares, **look.line)
        for panel, km in zip(panels[3:], (summary.jump, summary.gyration), strict=False):
            _shares(panel, km + NEAREST, np.geomspace(NEAREST, 100, 25), look)
    names = "visits in a week", "hour of a weekday", "hour at the weekend", "jump (km)", "radius of gyration (km)"
    for panel, name in zip(panels, names, strict=False):
        panel.set(xlabel=name, ylabel="share (%)")
        if not name.startswith("hour"):
            log_scale(panel.xaxis)
    legend(figure, real=REAL.line, generated=GENERATED.line)
    yield Plot("distributions", "How often people check in, when, and how far they go.", figure)
    if len(data.spec.categories) > 1:
        yield _transitions(data, real, fake)
    if "activity" in chains:
        yield _activities(data, chains)


def _transitions(data: ChainData, real: Summary, fake: Summary) -> Plot:
    figure, panels = grid(2, columns=2, height=4)
    for panel, title, summary in zip(panels, ("real", "generated"), (real, fake), strict=True):
        image = panel.imshow(100 * summary.transition, cmap="Blues", vmin=0, vmax=100 * real.transition.max())
        panel.set(title=title, xlabel="to", ylabel="from")
        name_ticks(panel, data.spec.categories, 12)
    figure.colorbar(image, ax=panels, shrink=0.8, label="share of all moves (%)")
    return Plot("transitions", "Which category follows which.", figure)


def _activities(data: ChainData, chains: Chains) -> Plot:
    activity, hour, names = chains["activity"], chains["hour"], labels(data.spec.categories, 22)
    goes_on = np.ones(len(hour), bool)
    goes_on[chains["length"].cumsum() - 1] = False
    stay, found = np.diff(hour, append=0), np.unique(activity)
    figure, panels = grid(len(found), columns=3, height=2.7)
    for panel, each in zip(panels, found, strict=True):
        chosen = activity == each
        shares = np.bincount(chains["category"][chosen]) / chosen.sum()
        main = "\n".join(
            f"{shares[c]:.0%} {names[c]}" for c in np.argsort(-shares)[:MAIN_CATEGORIES] if shares[c] >= 0.05
        )
        lasts = f", then {np.median(stay[chosen & goes_on]):.1f} h" if (chosen & goes_on).any() else ""
        panel.hist(
            hour[chosen] % 24,
            24,
            range=(0, 24),
            weights=np.full(chosen.sum(), 100 / chosen.sum()),
            color=GENERATED.colour,
        )
        panel.set(xlabel="hour of the day", ylabel="share (%)", xticks=range(0, 25, 6))
        panel.set_title(f"Activity {each + 1}: {chosen.mean():.0%} of visits{lasts}\n{main}", loc="left")
    caption = "The hidden activities: their main categories, their hours, and the median time until the next visit."
    return Plot("activities", caption, figure)


def breakdowns(data: ChainData, chains: Chains) -> Iterator[Breakdown]:
    of_real = ratios(Trial(data, chains, "test", torch.device("cpu")))[1]
    names = [name.removesuffix("_distance") for name in of_real]
    yield Breakdown("aspect", names, {"distance": np.array(list(of_real.values()))})


def glance(panel: Axes, data: ChainData, chains: Chains | None) -> None:
    shown, look = (data.chains("train"), REAL) if chains is None else (chains, GENERATED)
    _shares(panel, shown["hour"] % 24, np.arange(25), look)
    panel.set(xlabel="hour of the day", ylabel="visits (%)")
