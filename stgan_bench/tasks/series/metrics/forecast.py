"""Usefulness: how well a forecaster that has seen only samples predicts held-out real data."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesTrial

LAGS, RIDGE = 3, 1e-4
VALUES = 12_000_000  # in the design matrix


def _examples(x: NDArray) -> tuple[NDArray, NDArray]:
    """The last few steps and a constant, and the change that follows them."""
    lags = min(LAGS, x.shape[1] - 1)
    x = some(x, max(VALUES // (x[0].size * lags), 1)).astype(np.float64)
    spans = np.lib.stride_tricks.sliding_window_view(x, lags + 1, axis=1).reshape(-1, x.shape[2], lags + 1)
    past = spans[..., :-1].reshape(len(spans), -1)
    return np.column_stack([past, np.ones(len(past))]), spans[..., -1] - spans[..., -2]


def _fit(x: NDArray) -> NDArray:
    past, change = _examples(x)
    return np.linalg.solve(past.T @ past + RIDGE * len(past) * np.eye(past.shape[1]), past.T @ change)


def forecast(trial: SeriesTrial) -> Scores:
    """Ridge regression, one step ahead. Each feature's RMSE is divided by that of training on real data."""
    data = trial.data
    past, change = _examples(data.standardised(data.windows(trial.split)))
    on_real, on_samples = (_fit(data.standardised(x)) for x in (data.windows("train"), trial.samples))

    def error(weights: NDArray) -> NDArray:
        return np.sqrt(np.square(past @ weights - change).mean(0)) + 1e-4

    return {
        "forecast": (error(on_samples) / error(on_real)).mean(),
        "forecast_last_step": (error(0 * on_real) / error(on_real)).mean(),
    }
