"""Scores of a set of generated days, (146, n, n), against the held-out days."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Metric, Scores, Split, Trial
from stgan_bench.nn.subset import some
from stgan_bench.tasks.mobility import distances
from stgan_bench.tasks.mobility.data import CityData

DAYS, BINS, COPY_RATIO, SELF_LOOP_KM = 146, 20, 0.5, 0.01
type CityTrial = Trial[CityData, NDArray]
PAIRWISE = {
    "cpc": "the common part of commuters",
    "nrmse": "the normalised RMSE",
    "cut": "the cut distance",
    "weight": "the distance of weights",
    "weight_distance": "the distance of weights per kilometre",
}


def energy(fake: NDArray, real: NDArray) -> float:
    """On square roots of counts, so that small flows count too, and in units of two real days' distance."""
    fake, real = np.sqrt(fake), np.sqrt(some(real, DAYS))
    among_fake, among_real = (distances.norms(x, x, 2)[~np.eye(len(x), dtype=bool)].mean() for x in (fake, real))
    return (2 * distances.norms(fake, real, 2).mean() - among_fake - among_real) / (among_real or 1)


def energy_distance(trial: CityTrial) -> Scores:
    return {"distance": energy(trial.samples, trial.data.days[trial.split])}


def copy_rate(trial: CityTrial) -> Scores:
    """A copy is far nearer to one training day than to any other."""
    train = np.unique(trial.data.days["train"], axis=0)
    nearest = np.sort(distances.norms(np.sqrt(trial.samples), np.sqrt(train), 2))[:, :2]
    return {"copy_rate": float((nearest[:, 0] < COPY_RATIO * nearest[:, -1]).mean())}


def _distance(name: str, data: CityData) -> Callable[..., NDArray]:
    if name != "weight_distance":
        return getattr(distances, name)
    km = data.spec.distances() + SELF_LOOP_KM * np.eye(data.spec.tiles)
    return lambda a, b, upper=False: distances.weight(a / km, b / km, upper)


def _among(name: str, data: CityData, days: NDArray) -> NDArray:
    return _distance(name, data)(days, days, upper=True)[np.triu_indices(len(days), 1)]


@lru_cache(maxsize=len(PAIRWISE))
def among_real(name: str, data: CityData, split: Split) -> NDArray:
    return _among(name, data, some(data.days[split], DAYS))


def pair_lists(name: str, data: CityData, samples: NDArray, split: Split) -> tuple[NDArray, NDArray, NDArray]:
    """One distance over the pairs of test days, of generated days, and of one of each."""
    real, fake = (
        some(days, int(min(len(days), DAYS) / 1.5), seed) for seed, days in enumerate((data.days[split], samples))
    )
    return among_real(name, data, split), _among(name, data, samples), _distance(name, data)(real, fake).ravel()


def compare(test: NDArray, synthetic: NDArray, mixed: NDArray) -> tuple[float, float]:
    """Jensen-Shannon from the test pairs' histogram to the mixed pairs', and to the synthetic pairs'."""
    edges = np.histogram_bin_edges(np.r_[test, synthetic, mixed], BINS)
    real, fake, both = (np.histogram(values, edges)[0] for values in (test, synthetic, mixed))
    return float(distances.jensen_shannon(both, real)), float(distances.jensen_shannon(fake, real))


def _published(name: str, trial: CityTrial) -> Scores:
    if name == "weight_distance" and trial.data.spec.bounds is None:
        return {}
    mixed, synthetic = compare(*pair_lists(name, trial.data, trial.samples, trial.split))
    return {f"{name}_js_mixed": mixed, f"{name}_js_synthetic": synthetic}


def _both(name: str, words: str) -> tuple[Metric, Metric]:
    compute = partial(_published, name)
    return (
        Metric(
            f"{name}_js_mixed",
            compute,
            "lower",
            f"Fidelity: {words}, real to generated against real to real.",
            real="train",
        ),
        Metric(
            f"{name}_js_synthetic", compute, "lower", f"Diversity only: {words} among generated days.", real="train"
        ),
    )


METRICS = (
    Metric(
        "distance",
        energy_distance,
        "lower",
        "Energy distance to the held-out days. Real days score about 0.",
        real="train",
    ),
    Metric(
        "copy_rate", copy_rate, "lower", "The share of samples that are near-copies of a training day.", real="test"
    ),
    *(metric for name, words in PAIRWISE.items() for metric in _both(name, words)),
)
