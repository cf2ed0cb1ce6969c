"""The recommendation task."""

from dataclasses import dataclass
from pathlib import Path
from typing import override

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stgan_bench import events
from stgan_bench.contracts import SPLITS, Forecast, Model, Scores, Split, Task
from stgan_bench.errors import Diverged, UserError
from stgan_bench.sources.checkins.weeks import numbers_of
from stgan_bench.tasks.recommendation.data import AHEAD, TOP, PlaceSpec, Query, Rankings, VisitData, pasts, visited
from stgan_bench.tasks.recommendation.metrics import METRICS

SCORES_AT_ONCE = 2**21


@dataclass(frozen=True)
class Recommend(Forecast):
    visited: bool = True  # False leaves out the places where the user has been


def ranked(
    model: Model,
    spec: PlaceSpec,
    user: NDArray,
    past: NDArray,
    top: int,
    ahead: int = 0,
    barred: csr_array | None = None,
) -> tuple[NDArray, NDArray]:
    """The best places for each query, with ties to the first and −1 where there are no more; and its continuation."""
    size = SCORES_AT_ONCE // len(spec.places)
    best, continued = np.full((len(user), top), -1), np.zeros((len(user), ahead), int)
    for part in (slice(first, first + size) for first in range(0, len(user), size)):
        scores, visits = model.sample(
            ahead, Query(*(torch.as_tensor(x[part], device=model.device) for x in (user, past)))
        )
        if not scores.isfinite().all():
            raise Diverged("Training diverged: the model's scores are not finite.")
        # Below float32's last digit, so that it parts only equal scores.
        scores = scores.double().cpu()
        scores -= 1e-14 * (scores.abs() + 1e-30) * torch.arange(scores.shape[1])
        if barred is not None:
            scores[barred[part].nonzero()] = -torch.inf
        values, places = scores.topk(min(top, scores.shape[1]))
        best[part, : places.shape[1]] = places.where(values.isfinite(), -1).numpy()
        continued[part] = visits.cpu().numpy()
    return best, continued


class Recommendation(Task[VisitData, Rankings]):
    name = "recommendation"
    data_type, spec_type, request_type = VisitData, PlaceSpec, Recommend
    metrics = METRICS
    default_samples = TOP
    rank_by = "ndcg"
    smaller = "the number of places"

    @override
    def draw(self, model: Model, data: VisitData, split: Split) -> Rankings:
        weeks, users = data.next_visits(split), data.new_places(split)
        following, continued = ranked(model, data.spec, weeks.user, weeks.past, TOP, AHEAD)
        new = ranked(model, data.spec, users.user, users.past, TOP, barred=data.visited[users.user])[0]
        return {"next": following, "continued": continued, "new": new}

    @override
    def real(self, data: VisitData, split: Split) -> Rankings:
        def in_order(truth: NDArray) -> NDArray:
            return np.array([[*dict.fromkeys(row[row >= 0]), *[-1] * TOP][:TOP] for row in truth], int).reshape(-1, TOP)

        truth = data.next_visits(split).truth
        return {"next": in_order(truth), "continued": truth, "new": in_order(data.new_places(split).truth)}

    @override
    def read_samples(self, data: VisitData, path: Path) -> Rankings:
        """Rows of `week` and `place`, with each week's best place first."""
        from stgan_bench.sources.checkins.answers import read_lists

        return {"next": read_lists(path, "place", np.arange(len(data.asked("test"))), data.spec.places, TOP)}

    @override
    def export(self, model: Model, spec: PlaceSpec, request: Recommend) -> None:
        """Each user's `n` best places, after all of that user's check-ins."""
        from stgan_bench.io.export import write_table
        from stgan_bench.sources.checkins.own import read_like

        source, none = request.given(read_like), len(spec.places)
        place, everyone = numbers_of(source.places, spec.places)[source.place], np.arange(len(source.users))
        if (place == none).all():
            raise UserError(
                "The run knows none of the input's places. They must have the names that they had in training."
            )
        barred = None if request.visited else visited(source.user, place, len(everyone), none)
        past = pasts(source.user, place, everyone, none)
        best = ranked(model, spec, numbers_of(source.users, spec.users), past, min(request.n, none), barred=barred)[0]
        user, rank = np.nonzero(best >= 0)
        columns = {"user": source.users[user], "rank": rank + 1, "place": np.array(spec.places)[best[user, rank]]}
        write_table(request.out, [columns])
        events.note(f"These are places for {len(everyone):,} users, and they reveal where each one goes.")

    @override
    def export_splits(self, data: VisitData, folder: Path) -> None:
        """A test week lacks its last visits, which are to be predicted."""
        from stgan_bench.io.export import write_table

        for split in filter(data.split.get, SPLITS):
            weeks = data.asked(split) if split == "test" else data.weeks[split]
            left = weeks.length.cumsum().repeat(weeks.length) - np.arange(len(weeks.rows))
            shown = (left > np.minimum(weeks.length // 2, AHEAD).repeat(weeks.length)) | (split != "test")
            write_table(folder / f"{split}.csv", [{name: cells[shown] for name, cells in weeks.table().items()}])

    @override
    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        kinds = {"recall_10": "the next visits", "recall_new_10": "the places that are new to the user"}
        return [
            f"Its first ten places hold {scores[name]:.1%} of {truth}."
            for name, truth in kinds.items()
            if name in scores
        ]


TASK = Recommendation()
