"""Scores of rankings over all known places. None uses sampled negatives."""

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.contracts import Metric, Scores
from stgan_bench.tasks.recommendation.bleu import bleu
from stgan_bench.tasks.recommendation.data import RankingTrial

CUTS = (5, 10)


def hits(ranked: NDArray, truth: NDArray) -> NDArray:
    return ((ranked[:, :, None] == truth[:, None]) & (truth[:, None] >= 0)).any(2)


def of_each(ranked: NDArray, truth: NDArray, kind: str = "") -> dict[str, NDArray]:
    """The scores of each question. A place that is visited twice counts once."""
    found, ordered = hits(ranked, truth), np.sort(truth)
    wanted = ((np.diff(ordered, prepend=-1) != 0) & (ordered >= 0)).sum(1)
    gains = 1 / np.log2(np.arange(ranked.shape[1]) + 2)
    scores = {f"ndcg{kind}": found @ gains / gains.cumsum()[wanted.clip(max=len(gains)) - 1]}
    for cut in CUTS:
        scores |= {
            f"precision{kind}_{cut}": found[:, :cut].sum(1) / cut,
            f"recall{kind}_{cut}": found[:, :cut].sum(1) / wanted,
        }
    return scores


def rankings(trial: RankingTrial) -> Scores:
    given, truth = trial.samples, trial.data.next_visits(trial.split).truth
    scores = of_each(given["next"], truth)
    if "continued" in given:
        scores["bleu"] = bleu(
            torch.as_tensor(given["continued"]), torch.as_tensor(truth), torch.as_tensor(truth >= 0)
        ).numpy()
    if len(given.get("new", ())):
        scores |= of_each(given["new"], trial.data.new_places(trial.split).truth, "_new")
    return {name: values.mean() for name, values in scores.items()}


def _scores(kind: str, truths: str) -> list[Metric]:
    readings = {f"ndcg{kind}": f"How high the first ten places put {truths}, where 1 is the best possible order."}
    for cut in CUTS:
        readings[f"precision{kind}_{cut}"] = f"The share of the first {cut} places that are among {truths}."
        readings[f"recall{kind}_{cut}"] = f"The share of {truths} that are among the first {cut} places."
    return [Metric(name, rankings, "higher", reading) for name, reading in readings.items()]


METRICS = (
    *_scores("", "the week's last five visits"),
    Metric(
        "bleu", rankings, "higher", "How many places, and pairs of places, a continued week shares with the real one."
    ),
    *_scores("_new", "the places that are new to the user"),
)
