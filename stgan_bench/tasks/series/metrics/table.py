"""Scores for what a user's table has beside its numbers. Each is left out where the data or the samples lack that."""

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.encoding import Sequences, within
from stgan_bench.tasks.series.metrics.distances import wasserstein


def _both(trial: SeriesTrial) -> tuple[Sequences, Sequences]:
    return dict(trial.beside), trial.data.sequences(trial.data.scored_starts(trial.split))


def total_variation(pair: list[NDArray], size: int) -> float:
    shares = [np.bincount(codes, minlength=size) / max(len(codes), 1) for codes in pair]
    return float(np.abs(shares[0] - shares[1]).sum() / 2)


def categories(trial: SeriesTrial) -> Scores:
    if "categories" not in trial.beside or not (encoding := trial.data.spec.encoding):
        return {}
    sets, gaps = _both(trial), []
    steps = list(map(within, sets))
    numbers = [trial.data.standardised(each["samples"][kept]) for each, kept in zip(sets, steps, strict=True)]
    for place, category in enumerate(encoding.categories):
        size, codes = len(category.values), [each["categories"][..., place].astype(int) for each in sets]
        now = [x[kept] for x, kept in zip(codes, steps, strict=True)]
        pairs = [(size * x[:, :-1] + x[:, 1:])[kept[:, 1:]] for x, kept in zip(codes, steps, strict=True)]
        counts = [np.bincount(x, minlength=size) for x in now]
        means = [
            np.array([np.bincount(x, column, size) for column in (values - values.mean(0)).T]) / count.clip(min=1)
            for x, values, count in zip(now, numbers, counts, strict=True)
        ]
        relation = np.sqrt(np.average(np.square(means[0] - means[1]).mean(0), weights=counts[1]))
        gaps.append([total_variation(now, size), total_variation(pairs, size**2), relation])
    return dict(zip(("category_shares", "category_transitions", "category_relation"), np.mean(gaps, 0), strict=True))


def missing(trial: SeriesTrial) -> Scores:
    if "missing" not in trial.beside:
        return {}
    steps = within(dict(trial.beside))
    absent = trial.beside["missing"] & steps[..., None]
    runs = (np.diff(absent.astype(np.int8), axis=1, prepend=0) > 0).sum()
    return {"missing_share": absent[steps].mean(), "missing_run": absent.sum() / max(runs, 1)}


def lengths(trial: SeriesTrial) -> Scores:
    if "lengths" not in trial.beside:
        return {}
    ours, theirs = (np.sort(each["lengths"])[None] for each in _both(trial))
    return {"length_distance": wasserstein(ours, theirs)[0] / theirs.mean()}


def broken_rules(trial: SeriesTrial) -> Scores:
    """Where the data has gaps, the lines across them are not the model's, and do not count."""
    data, encoding = trial.data, trial.data.spec.encoding
    if not (encoding and encoding.rules):
        return {}
    starts = np.resize(data.scored_starts("train", len(trial.samples)), len(trial.samples))
    return {
        "broken_rules": encoding.broken(
            {"samples": trial.samples, "missing": np.isnan(data.cut(data.rows, starts))}
        ).mean()
    }
