"""How often a week is given to its own user."""

import numpy as np

from stgan_bench.contracts import Metric, Scores
from stgan_bench.tasks.linking.data import LinkingTrial


def linked(trial: LinkingTrial) -> Scores:
    truth, first = trial.data.weeks[trial.split].user, trial.samples[:, 0]
    users = len(trial.data.spec.users)
    right, weeks, given = (
        np.bincount(each, minlength=users) for each in (truth[first == truth], truth, first[first >= 0])
    )
    return {
        "accuracy": (first == truth).mean(),
        "top_5": (trial.samples == truth[:, None]).any(1).mean(),
        "macro_f1": (2 * right[weeks > 0] / (weeks + given)[weeks > 0]).mean(),
    }


METRICS = (
    Metric("accuracy", linked, "higher", "The share of held-out weeks that are given to their own user."),
    Metric("top_5", linked, "higher", "The share whose user is among the first five."),
    Metric("macro_f1", linked, "higher", "The mean F1 over the users who have a held-out week."),
)
