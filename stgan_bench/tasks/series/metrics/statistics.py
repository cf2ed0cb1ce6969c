"""The published statistics, against the training windows, on the [0, 1] scale."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.metrics.distances import lagged_correlations

BINS, REPEATS, MMD_WINDOWS = 50, 5, 2000


def marginal_difference(real: NDArray, fake: NDArray) -> float:
    """MDD (TSGBench): for each feature and each step but the first, the mean gap between two histograms."""
    real, fake = (x[:, 1:].reshape(len(x), -1).T for x in (real, fake))
    gaps = []
    for ours, theirs in zip(real, fake, strict=True):
        (counts, edges), width = np.histogram(ours, BINS), (np.ptp(ours) or 1.0) / BINS
        other = np.histogram(theirs, BINS, (edges[0], edges[-1]))[0]
        gaps.append(np.abs(counts / len(ours) - other / len(theirs)).mean() / width)
    return float(np.mean(gaps))


def autocorrelation(x: NDArray) -> NDArray:
    """(lags, D), about the mean and variance pooled over windows and steps."""
    x, steps = x - x.mean((0, 1)), x.shape[1]
    products = [
        np.einsum("ntd,ntd->d", x[:, : steps - lag], x[:, lag:]) / (steps - lag) for lag in range(min(steps, 64))
    ]
    return np.stack(products) / np.maximum(products[0], 1e-20)


def correlational(real: NDArray, fake: NDArray) -> float:
    """Diffusion-TS's: the summed gap between two correlation matrices, on random fifths, divided by 10."""
    random, size = np.random.default_rng(0), max(len(real) // 5, 1)

    def matrix(x: NDArray) -> NDArray:
        return lagged_correlations(x[random.integers(len(x), size=size)], 1)[0]

    return float(np.mean([np.abs(np.tril(matrix(real) - matrix(fake))).sum() / 10 for _ in range(REPEATS)]))


def mmd(real: NDArray, fake: NDArray) -> float:
    """The unbiased MMD², with a Gaussian kernel as wide as the median distance between real windows."""
    from sklearn.metrics.pairwise import euclidean_distances

    r, f = (some(x, MMD_WINDOWS, seed).reshape(-1, x[0].size) for seed, x in enumerate((real, fake)))
    among_real, among_fake = (euclidean_distances(x, squared=True)[~np.eye(len(x), dtype=bool)] for x in (r, f))
    scale = 2 * np.median(among_real) or 1.0
    within = np.exp(-among_real / scale).mean() + np.exp(-among_fake / scale).mean()
    return float(within - 2 * np.exp(-euclidean_distances(r, f, squared=True) / scale).mean())


def _shape(x: NDArray) -> NDArray:
    """Each feature's skewness and excess kurtosis, or zeros if it is constant."""
    from scipy import stats

    values = x.reshape(-1, x.shape[2])
    shape, varies = np.zeros((2, x.shape[2])), np.ptp(values, 0) > 0
    shape[:, varies] = stats.skew(values[:, varies]), stats.kurtosis(values[:, varies])
    return shape


def statistics(trial: SeriesTrial) -> Scores:
    real, fake = (trial.data.unit(x).astype(np.float64) for x in (trial.data.windows("train"), trial.samples))
    skewness, kurtosis = np.abs(_shape(real) - _shape(fake)).mean(1)
    return {
        "correlational": correlational(real, fake),
        "mdd": marginal_difference(real, fake),
        "acd": np.linalg.norm(autocorrelation(real) - autocorrelation(fake), axis=0).mean(),
        "skewness_difference": skewness,
        "kurtosis_difference": kurtosis,
        "mmd": mmd(real, fake),
    }
