"""Figures for series whose windows have a typical shape: whole days, labelled signals, and spectra."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from stgan_bench.contracts import Plot
from stgan_bench.figures import GENERATED, REAL, grid, legend
from stgan_bench.figures.labels import labels, spread
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.metrics.detection import labels_of
from stgan_bench.tasks.series.metrics.signals import spectra

BAND = " The band holds the middle 80%."


def plots(trial: SeriesTrial, names: list[str]) -> Iterator[Plot]:
    data, real = trial.data, trial.data.windows("train")
    if data.spec.whole_days:
        hours = 24 * np.arange(data.window) / data.window
        figure, remark = _by_column(names, hours, real, trial.samples, xlabel="hour of the day", ylabel="value")
        yield Plot("days", "The mean day." + BAND + remark, figure, data.own)
    if data.rate:
        (frequencies, ours), (_, theirs) = (spectra(x, data.rate) for x in (real, trial.samples))
        ours, theirs = (10 * np.log10(x[:, 1:] + 1e-10) for x in (ours, theirs))
        figure, remark = _by_column(names, frequencies[1:], ours, theirs, xlabel="frequency (Hz)", ylabel="power (dB)")
        yield Plot("spectra", "The mean spectrum." + BAND + remark, figure, data.own)
    if data.rate and data.spec.labels:
        yield _by_class(trial, real, names[0])


def _profiles(panel: Axes, at: NDArray, real: NDArray, fake: NDArray) -> None:
    for values, look in ((real, REAL), (fake, GENERATED)):
        if len(values):
            panel.plot(at, values.mean(0), **look.line)
            panel.fill_between(at, *np.quantile(values, [0.1, 0.9], 0), color=look.colour, alpha=0.15, linewidth=0)


def _by_column(names: list[str], at: NDArray, real: NDArray, fake: NDArray, **axes: str) -> tuple[Figure, str]:
    shown, remark = spread(names, 6)
    figure, panels = grid(len(shown), columns=3, height=2.4)
    for panel, column in zip(panels, shown, strict=True):
        _profiles(panel, at, real[..., column], fake[..., column])
        panel.set(title=names[column], **axes)
    legend(figure, real=REAL.line, generated=GENERATED.line)
    return figure, remark


def _by_class(trial: SeriesTrial, real: NDArray, name: str) -> Plot:
    data, classes = trial.data, labels(trial.data.spec.labels)
    (shown, _), truth, given = spread(classes, 6), data.labels_at(data.scored_starts("train")), labels_of(trial)
    figure, panels = grid(len(shown), columns=4 if len(shown) == 4 else 3, height=2.2)
    for panel, label in zip(panels, shown, strict=True):
        _profiles(panel, np.arange(data.window), real[truth == label, :, 0], trial.samples[given == label, :, 0])
        panel.set(title=classes[label], xlabel="step", ylabel=name)
    legend(figure, real=REAL.line, generated=GENERATED.line)
    return Plot("classes", "The mean window of each class." + BAND, figure, data.own)
