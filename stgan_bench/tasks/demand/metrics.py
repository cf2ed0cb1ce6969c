"""Scores of forecasts (draws, N, horizon, C, H, W), in trips, pooled over every target, step and cell."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Metric, Scores, Trial
from stgan_bench.tasks.demand.data import GridData

MAPE_FROM, INTERVAL = 10, (0.1, 0.9)
type GridTrial = Trial[GridData, NDArray]


def crps(draws: NDArray, truth: NDArray) -> float:
    """mean |x − y| − Σ |x − x′| / 2S², where sorting gives the sum over pairs."""
    count, ordered = len(draws), np.sort(draws, 0)
    error = np.mean([np.abs(draw - truth).mean(dtype=np.float64) for draw in ordered])
    return error - (2 * np.arange(count) - count + 1) @ ordered.reshape(count, -1).mean(1, np.float64) / count**2


def probabilistic(trial: GridTrial) -> Scores:
    return {"crps": crps(trial.samples, trial.data.truth(trial.split))}


def interval(trial: GridTrial) -> Scores:
    """The truth is whole, so the interval's ends are rounded too."""
    truth, (low, high) = trial.data.truth(trial.split), np.quantile(trial.samples, INTERVAL, 0).round()
    return {"interval_coverage": float(((low <= truth) & (truth <= high)).mean())}


def point(trial: GridTrial) -> Scores:
    truth = trial.data.truth(trial.split)
    error, busy = np.abs(trial.samples.mean(0, np.float64) - truth), truth >= MAPE_FROM
    mape = {"mape": 100 * (error[busy] / truth[busy]).mean()} if busy.any() else {}
    return {"rmse": np.sqrt(np.square(error).mean()), "mae": error.mean()} | mape


METRICS = (
    Metric("crps", probabilistic, "lower", "Continuous ranked probability score, in trips. For one guess, its MAE."),
    Metric("rmse", point, "lower", "Root mean squared error of the draws' mean, in trips."),
    Metric("mae", point, "lower", "Mean absolute error of the draws' mean, in trips."),
    Metric("mape", point, "lower", "Mean absolute percentage error, where there were at least 10 trips."),
    Metric(
        "interval_coverage", interval, None, "How often the truth lies between the 10% and 90% quantiles: ideally 0.8."
    ),
)
