"""Scores of forecasts (draws, P, steps, 2) against the true futures."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Metric, Scores, Trial
from stgan_bench.tasks.trajectories.data import CrowdData
from stgan_bench.tasks.trajectories.scenes import pairs_of

K, COLLISION_METRES, LOG_DENSITY_FLOOR = 20, 0.2, -20
type CrowdTrial = Trial[CrowdData, NDArray]


def _truth(trial: CrowdTrial) -> NDArray:
    return trial.data.scenes[trial.split].paths[:, trial.data.observed :]


def _complex(points: NDArray) -> NDArray:
    return np.ascontiguousarray(points).view(np.complex128)[..., 0]


def displacement_errors(trial: CrowdTrial) -> Scores:
    errors, scenes = np.abs(_complex(trial.samples[:K]) - _complex(_truth(trial))), trial.data.scenes[trial.split]
    scores = {}
    for name, error in (("ade", errors.mean(2)), ("fde", errors[..., -1])):  # (K, P)
        scores[f"{name}_scene"] = np.add.reduceat(error, scenes.firsts, 1).min(0).sum() / error.shape[1]
        scores[f"{name}_pedestrian"] = error.min(0).mean()
        scores[f"{name}_mean"] = error.mean()
    return scores


def collision_rate(trial: CrowdTrial) -> Scores:
    i, j = pairs_of(trial.data.scenes[trial.split].sizes)
    i, j, rates = i[i < j], j[i < j], []
    for points in _complex(trial.samples[:K]):
        # Only pairs whose whole paths come close need a look at each instant.
        centre = points.mean(1)
        reach = np.abs(points - centre[:, None]).max(1)
        close = np.abs(centre[i] - centre[j]) <= reach[i] + reach[j] + COLLISION_METRES
        a, b = i[close], j[close]
        apart = points[a] - points[b]
        hit = np.abs(np.c_[apart, (apart[:, 1:] + apart[:, :-1]) / 2]).min(1) <= COLLISION_METRES
        rates.append(len(np.union1d(a[hit], b[hit])) / len(points))
    return {"collision_rate": float(np.mean(rates))}


def kde_nll(trial: CrowdTrial) -> Scores:
    """A Gaussian KDE by Scott's rule, for each pedestrian and step. Those with no spread are passed over."""
    draws, truth, densities = len(trial.samples), _truth(trial), []
    for step in range(truth.shape[1]):
        x, y = np.moveaxis(trial.samples[:, :, step] - truth[:, step], 2, 0)
        dx, dy = x - x.mean(0), y - y.mean(0)
        xx, xy, yy = (np.sum(a * b, 0) / (draws - 1) * draws ** (-1 / 3) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
        spread = (determinant := xx * yy - xy**2) > 1e-20
        squared = (yy * x**2 - 2 * xy * x * y + xx * y**2)[:, spread] / determinant[spread]
        densities.append(np.logaddexp.reduce(-squared / 2) - np.log(2 * np.pi * draws * np.sqrt(determinant[spread])))
    log_density = np.concatenate(densities).clip(LOG_DENSITY_FLOOR)
    return {"kde_nll": -log_density.mean()} if 2 * len(log_density) > truth[..., 0].size else {}


METRICS = (
    Metric("ade_scene", displacement_errors, "lower", "Mean error in metres of each scene's best joint sample of 20."),
    Metric("fde_scene", displacement_errors, "lower", "The same, at the last step."),
    Metric("ade_pedestrian", displacement_errors, "lower", "Mean error of each pedestrian's own best sample of 20."),
    Metric("fde_pedestrian", displacement_errors, "lower", "The same, at the last step."),
    Metric("ade_mean", displacement_errors, "lower", "Mean error of all 20 samples. Best-of-20 rewards scatter."),
    Metric("fde_mean", displacement_errors, "lower", "The same, at the last step."),
    Metric("collision_rate", collision_rate, "lower", "The share who come within 0.2 m of another.", real="test"),
    Metric("kde_nll", kde_nll, "lower", "Negative log-likelihood of the truth under a KDE of the samples."),
)
