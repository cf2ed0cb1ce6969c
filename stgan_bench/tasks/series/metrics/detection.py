"""Scores by a strong classifier, which is trained and tested on different stretches of time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesTrial

WINDOWS = 4000  # of each class, to train on
BLOCKS = 6


def summaries(x: NDArray) -> NDArray:
    """(N, T, D) to (N, 7D): each feature's level, spread, roughness, drift, asymmetry and tie to the others."""
    steps = np.diff(x, axis=1)
    bends = np.diff(steps, axis=1, prepend=steps[:, :1])
    shape = steps / (np.sqrt(np.square(steps).mean(1, keepdims=True)) + 1e-6)
    parts = [x, np.abs(x - x.mean(1, keepdims=True)), np.abs(steps), np.abs(bends), steps, shape * shape * shape]
    return np.concatenate([part.mean(1) for part in (*parts, shape * shape.mean(2, keepdims=True))], 1)


def _classifier(examples: NDArray, classes: NDArray) -> Callable[[NDArray], NDArray]:
    from sklearn.ensemble import HistGradientBoostingClassifier

    trees = HistGradientBoostingClassifier(
        max_iter=60, learning_rate=0.2, class_weight="balanced", early_stopping=False, random_state=0
    )
    return trees.fit(examples, classes).predict


def detection(trial: SeriesTrial) -> Scores:
    """Boosted trees learn training windows against some samples, then face held-out windows and the others."""
    data, samples = trial.data, trial.samples
    # In blocks, because neighbouring samples may overlap when they are cut from one series.
    tested = np.arange(len(samples)) * BLOCKS // len(samples) % 3 == 1
    sets = data.windows("train", WINDOWS), some(samples[~tested], WINDOWS), data.windows(trial.split), samples[tested]
    # Real windows are rounded and clipped as samples are, or that alone would tell them apart.
    real, fake, unseen_real, unseen_fake = (summaries(data.standardised(data.spec.conform(x))) for x in sets)
    is_real = _classifier(np.concatenate([real, fake]), np.repeat([1, 0], [len(real), len(fake)]))
    return {"detection": (is_real(unseen_real).mean() - is_real(unseen_fake).mean()) / 2}


def labels_of(trial: SeriesTrial) -> NDArray:
    """Unless the samples have labels of their own, sample k has that of the k-th scored training window."""
    asked = np.resize(trial.data.labels_at(trial.data.scored_starts("train")), len(trial.samples))
    return trial.beside.get("labels", asked)


def label_accuracy(trial: SeriesTrial) -> Scores:
    """Train on synthetic, test on real, as classification."""
    data = trial.data
    if not data.spec.labels:
        return {}
    label = _classifier(summaries(data.standardised(trial.samples)), labels_of(trial))
    starts = data.scored_starts(trial.split)
    return {"tstr_accuracy": (label(summaries(data.standardised(data.at(starts)))) == data.labels_at(starts)).mean()}
