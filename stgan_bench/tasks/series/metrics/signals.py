"""Scores for signals, which are series with a sampling rate in hertz."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.metrics.distances import wasserstein

BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30), "gamma": (30, 100)}  # Hz
DIRECTIONS = 256


def spectra(x: NDArray, rate: float) -> tuple[NDArray, NDArray]:
    """The frequencies, and each window's power density at them: (N, frequencies, D)."""
    from scipy.signal import periodogram

    return periodogram(x, rate, "hann", axis=1)


def band_powers(x: NDArray, rate: float) -> dict[str, NDArray]:
    """Each feature's mean power in decibels, in those bands that a window resolves."""
    frequencies, density = spectra(x, rate)
    inside = {name: (low <= frequencies) & (frequencies < high) for name, (low, high) in BANDS.items()}
    powers = {name: density[:, chosen].sum(1) * frequencies[1] for name, chosen in inside.items() if chosen.any()}
    return {name: 10 * np.log10(power + 1e-10).mean(0) for name, power in powers.items()}


def sliced_wasserstein(a: NDArray, b: NDArray) -> float:
    """The mean W₁ between two sets of windows, along random directions."""
    directions = np.random.default_rng(0).normal(size=(DIRECTIONS, a[0].size))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return float(wasserstein(*(np.sort(directions @ x.reshape(len(x), -1).T) for x in (a, b))).mean())


def signals(trial: SeriesTrial) -> Scores:
    if not (rate := trial.data.rate):
        return {}
    fake, real = map(trial.data.standardised, (trial.samples, trial.data.windows(trial.split)))
    ours, theirs = band_powers(fake, rate), band_powers(real, rate)
    gaps = {f"{name}_power": np.abs(ours[name] - theirs[name]).mean() for name in ours}
    mean = {"band_power": np.mean(list(gaps.values()))} if gaps else {}
    return gaps | mean | {"sliced_wasserstein": sliced_wasserstein(fake, real)}
