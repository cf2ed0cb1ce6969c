"""Whether samples help a classifier: with classes that are rare, and with few labels."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesData, SeriesTrial
from stgan_bench.tasks.series.metrics.detection import labels_of, summaries

RARE = 0.8  # a class is rare below so much of an even share
SHAPE_VALUES = 64  # of a window that a classifier sees, beside its summaries
LABELLED, TRIES, ADDED = 10, 5, 8  # windows of each class; choices of them; samples that are added for each
JITTER = 0.1  # in standard deviations


def _described(x: NDArray) -> NDArray:
    """Standardised windows as their summaries, and their means over stretches of time."""
    stretches = min(SHAPE_VALUES // x.shape[2], x.shape[1])
    parts = np.array_split(x, stretches, 1) if stretches else []
    return np.concatenate([summaries(x), *(part.mean(1) for part in parts)], 1)


def _classifier(x: NDArray, labels: NDArray) -> Callable[[NDArray], NDArray]:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(50, random_state=0).fit(_described(x), labels).predict


def _held_out(trial: SeriesTrial) -> tuple[NDArray, NDArray]:
    data, starts = trial.data, trial.data.scored_starts(trial.split)
    return _described(data.standardised(data.at(starts))), data.labels_at(starts)


def each_rare_class(trial: SeriesTrial) -> tuple[list[str], dict[str, NDArray]]:
    """The rare classes, and the scores of a classifier that learns from the training windows and their samples."""
    from sklearn.metrics import precision_recall_fscore_support

    data, shares = trial.data, np.array(trial.data.spec.label_shares)
    if not len(rare := np.flatnonzero(shares * len(shares) < RARE)):
        return [], {}
    starts, labels = data.scored_starts("train"), labels_of(trial)
    added = np.isin(labels, rare)
    x = data.standardised(np.concatenate([data.at(starts), trial.samples[added]]))
    classify, (unseen, truth) = _classifier(x, np.r_[data.labels_at(starts), labels[added]]), _held_out(trial)
    precision, recall, *_ = precision_recall_fscore_support(
        truth, classify(unseen), labels=rare, average=None, zero_division=0
    )
    return [data.spec.labels[label] for label in rare], {"rare_recall": recall, "rare_precision": precision}


def rare_classes(trial: SeriesTrial) -> Scores:
    return {name: scores.mean() for name, scores in each_rare_class(trial)[1].items()}


def few_labelled(data: SeriesData) -> NDArray:
    """(tries, few): the training windows whose labels are known, by their numbers."""
    labels = data.labels_at(data.starts["train"])
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return np.array([np.concatenate([some(each, LABELLED, seed) for each in classes]) for seed in range(TRIES)])


def augmentation(trial: SeriesTrial) -> Scores:
    """Each labelled window lends its label to its variants, or else to the samples nearest to it.

    So the classifier gets no label but the few, whatever the model was trained on.
    """
    from sklearn.metrics import pairwise_distances, recall_score

    data = trial.data
    if not data.spec.labels or len(trial.samples) < ADDED:
        return {}
    (unseen, truth), pool, random = _held_out(trial), data.standardised(trial.samples), np.random.default_rng(0)
    points, accuracies = _described(pool), []
    for attempt, chosen in enumerate(few_labelled(data)):
        starts = data.starts["train"][chosen]
        x, labels = data.standardised(data.at(starts)), data.labels_at(starts)
        if "variants" in trial.beside:
            added = data.standardised(np.split(trial.beside["variants"], TRIES)[attempt])
        else:
            added = pool[pairwise_distances(_described(x), points).argsort(1, kind="stable")[:, :ADDED].ravel()]
        jittered = x.repeat(ADDED, 0) + random.normal(0, JITTER, added.shape)
        taught = [(np.concatenate([x, more]), np.r_[labels, labels.repeat(ADDED)]) for more in (added, jittered)]
        guesses = [_classifier(*examples)(unseen) for examples in ((x, labels), *taught)]
        accuracies.append([recall_score(truth, each, labels=np.unique(truth), average="macro") for each in guesses])
    alone, with_samples, with_jitter = np.mean(accuracies, 0)
    return {"augmentation_gain": with_samples - alone, "jitter_gain": with_jitter - alone, "few_label_accuracy": alone}
