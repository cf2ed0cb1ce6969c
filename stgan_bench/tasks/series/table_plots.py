"""Figures of what a user's table has beside its windows of numbers: categories, lengths, the day, and long series."""

from collections.abc import Iterator

import numpy as np

from stgan_bench.contracts import Plot
from stgan_bench.figures import GENERATED, REAL, grid, legend
from stgan_bench.figures.labels import labels, spread
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.dates import DAY
from stgan_bench.tasks.series.encoding import Sequences, within
from stgan_bench.tasks.series.metrics import long

BARS, POINTS = 12, 600


def plots(data: SeriesData, samples: Sequences) -> Iterator[Plot]:
    if samples.keys() & {"categories", "lengths"}:
        yield _shares(data, samples)
    if "long" in samples:
        yield _long(data, samples)
    if profile := long.profile(data, samples, DAY):
        shown, remark = spread(names := labels(np.array(data.names)[long.steady(data)].tolist(), 26), 8)
        figure, panels = grid(len(shown), columns=4, height=1.9)
        for panel, column in zip(panels, shown, strict=True):
            for means, look in zip(profile, (GENERATED, REAL), strict=True):
                panel.plot(np.linspace(0, 24, len(means), endpoint=False), means[:, column], **look.line)
            panel.set(title=names[column], xlabel="hour of the day", xticks=range(0, 25, 6))
        figure.supylabel("mean value", fontsize="medium")
        legend(figure, real=REAL.line, generated=GENERATED.line)
        yield Plot("day", f"The mean at each time of day, in the data's units.{remark}", figure)


def _shares(data: SeriesData, samples: Sequences) -> Plot:
    assert data.spec.encoding
    sets, categories = (data.sequences(data.scored_starts("train")), samples), data.spec.encoding.categories[:8]
    figure, panels = grid(len(categories) + ("lengths" in samples), columns=3, height=2.4)
    for place, (category, panel) in enumerate(zip(categories, panels, strict=False)):
        counts = [np.bincount(x["categories"][within(x), place], minlength=len(category.values)) for x in sets]
        shown = np.argsort(-counts[0], kind="stable")[:BARS]
        for side, count, look in zip((-0.2, 0.2), counts, (REAL, GENERATED), strict=True):
            panel.barh(
                np.arange(len(shown)) + side,
                100 * count[shown] / count.sum(),
                0.4,
                color=look.colour,
                hatch="//" * (side > 0),
            )
        panel.set_yticks(range(len(shown)), labels([category.values[code] or "(empty)" for code in shown], 18))
        panel.set(title=labels([category.name], 26)[0], xlabel="share of rows (%)", ylim=(len(shown) - 0.5, -0.5))
    for each, look in zip(sets, (REAL, GENERATED), strict=True) if "lengths" in samples else ():
        panels[-1].plot(np.arange(data.window) + 1, 100 * within(each).mean(0), **look.line)
        panels[-1].set(title="lengths", xlabel="steps", ylabel="at least so long (%)")
    legend(figure, real=REAL.line, generated=GENERATED.line)
    return Plot("shares", "How common each category is, and how long the sequences are.", figure)


def _long(data: SeriesData, samples: Sequences) -> Plot:
    shown, remark = spread(names := labels(data.names, 26), 4)
    both, week = (long.real(data)[0], samples["long"][0]), long.week_of(data)
    figure, panels = grid(2 * len(shown), columns=2, height=1.7)
    size = -(-len(both[0]) // POINTS)
    for column, whole, near in zip(shown, panels[::2], panels[1::2], strict=True):
        for series, look in zip(both, (REAL, GENERATED), strict=True):
            means = long.means_by(np.arange(len(series)) // size, series[:, [column]], -(-len(series) // size))
            whole.plot(size * np.arange(len(means)), means, linewidth=0.8, **look.line)
            near.plot(series[: min(week, 2 * POINTS), column], linewidth=0.8, **look.line)
        whole.set(title=names[column] + f", means of {size} steps" * (size > 1))
        near.set(title=f"{names[column]}, the first steps")
    figure.supxlabel("step", fontsize="medium")
    legend(figure, real=REAL.line, generated=GENERATED.line)
    caption = "One long generated series beside the real one. They should look alike, and should not coincide."
    return Plot("long", caption + remark, figure, True)
