"""Nearest neighbours, which see collapse and copying. Queries are capped, so memory stays linear."""

from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.contracts import Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData, SeriesTrial

QUERIES, FEWEST_HELD_OUT = 1000, 20
BALL_SHARE = 0.02  # of the training windows, in the ball around each held-out one
COPY_RATIO, SHIFT_ALLOWANCE, FALSE_ALARMS = 0.5, 1.5, 0.005


def _points(data: SeriesData, windows: NDArray, device: torch.device) -> Tensor:
    # In float32 a distance near zero would be mostly rounding.
    return torch.as_tensor((windows - data.mean) / data.deviation, device=device).flatten(1)


def coverage_and_precision(trial: SeriesTrial) -> Scores:
    """Around each held-out window lies the ball that holds the nearest 2% of the training windows.

    Radii from the held-out windows themselves would be tiny, since those overlap.
    """
    data, count = trial.data, 2 * QUERIES
    held_out, train, samples = (
        _points(data, windows, trial.device)
        for windows in (data.windows(trial.split, count), data.windows("train", count), some(trial.samples, count, 1))
    )
    radius = torch.cdist(held_out, train).kthvalue(max(round(BALL_SHARE * len(train)), 1), keepdim=True).values
    inside = torch.cdist(held_out, samples) <= radius + 1e-5
    return {"coverage": inside.any(1).double().mean().item(), "precision": inside.any(0).double().mean().item()}


def nearest_training(
    data: SeriesData, windows: NDArray, device: torch.device, own_starts: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    """The start of each window's nearest training window, and its distance as a ratio to that of the nearest
    one from another time. Windows from `own_starts` may not match any that they overlap."""
    starts, queries = data.starts["train"], _points(data, windows, device)
    times, chunk = torch.as_tensor(starts, device=device), max(2**22 // queries.shape[1], 1)
    keep = 2 * data.window  # fewer than this overlap the nearest one
    distances, found = queries[:, :0], times[:0].expand(len(queries), 0)
    for first in range(0, len(starts), min(chunk, 4096)):
        part = slice(first, first + min(chunk, 4096))
        fresh = torch.cdist(queries, _points(data, data.at(starts[part]), device))
        if own_starts is not None:
            fresh[(torch.as_tensor(own_starts, device=device)[:, None] - times[part]).abs() < data.window] = torch.inf
        distances, found = (torch.cat([distances, fresh], 1), torch.cat([found, times[part].expand_as(fresh)], 1))
        distances, order = distances.topk(min(keep, distances.shape[1]), largest=False)
        found = found.gather(1, order)
    second = distances.masked_fill((found - found[:, :1]).abs() < data.window, torch.inf).amin(1)
    # A sample that merely has the level of one lonely stretch is about as near to its shifted windows as to this one.
    second = second.minimum(SHIFT_ALLOWANCE * distances[:, 1])
    # Where the data repeats itself, or has no other time, a close match is no evidence of copying.
    ratio = torch.where((second > 1e-5) & second.isfinite(), distances[:, 0] / second, 1.0)
    return found[:, 0].cpu().numpy(), ratio.cpu().numpy()


@lru_cache(maxsize=1)
def _copy_threshold(data: SeriesData, device: torch.device) -> float:
    """A ratio so low that real windows hardly ever reach it against the rest of the data."""
    starts = data.scored_starts("train", QUERIES)
    ratios = nearest_training(data, data.at(starts), device, starts)[1]
    return float(np.clip(np.quantile(ratios, FALSE_ALARMS), 0.01, COPY_RATIO))


def copy_rate(trial: SeriesTrial) -> Scores:
    ratios = nearest_training(trial.data, some(trial.samples, QUERIES), trial.device)[1]
    return {"copy_rate": float((ratios < _copy_threshold(trial.data, trial.device)).mean())}


def membership(trial: SeriesTrial) -> Scores:
    """The chance that a training window lies nearer to a sample than a held-out one does.

    Each distance is in units of that to the nearest training window from another time. Otherwise any model would seem
    to memorise a series that wanders, since its held-out stretches lie where it was never trained.
    """
    from scipy.stats import mannwhitneyu

    data, device = trial.data, trial.device
    if len(np.unique(data.starts[trial.split] // data.window)) < FEWEST_HELD_OUT:
        return {}
    starts, samples = data.scored_starts("train"), _points(data, trial.samples, device)
    training, ratios = _points(data, data.at(starts), device), []
    for split in (trial.split, "train"):
        asked = data.scored_starts(split, QUERIES)
        queries, overlap = _points(data, data.at(asked), device), np.abs(asked[:, None] - starts) < data.window
        usual = torch.cdist(queries, training).masked_fill_(torch.as_tensor(overlap, device=device), torch.inf).amin(1)
        ratios.append(((torch.cdist(queries, samples).amin(1) + 1e-3) / (usual + 1e-3)).cpu().numpy().round(2))
    return {"membership": mannwhitneyu(*ratios, method="asymptotic").statistic / (len(ratios[0]) * len(ratios[1]))}
