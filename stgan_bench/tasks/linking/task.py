"""The linking task."""

from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Forecast, Model, Scores, Split, Task
from stgan_bench.errors import Diverged, UserError
from stgan_bench.sources.checkins import moments
from stgan_bench.sources.checkins.weeks import Weeks, numbers_of
from stgan_bench.tasks.linking.data import TOP, LinkingSpec, Traces, WeekData
from stgan_bench.tasks.linking.metrics import METRICS


def likeliest(model: Model, spec: LinkingSpec, weeks: Weeks, top: int) -> tuple[NDArray, NDArray]:
    """For each week, the first users and their scores. Ties go to the first user, and −1 stands for no more."""
    users, scores = np.full((len(weeks), top), -1), np.zeros((len(weeks), top))
    for which, visits in Traces(weeks, spec, model.device).chunks():
        values, order = (
            part[:, :top].cpu().numpy() for part in model.sample(1, visits).sort(descending=True, stable=True)
        )
        if not np.isfinite(values).all():
            raise Diverged("Training diverged: the model's scores are not finite.")
        place = np.s_[which.cpu().numpy(), : order.shape[1]]
        users[place], scores[place] = order, values
    return users, scores


def _shuffled(weeks: Weeks) -> tuple[Weeks, NDArray]:
    """As `test.csv` has them, and where each came from. Sorted by user, they would give the answers away."""
    order = np.random.default_rng(0).permutation(len(weeks))
    return weeks.only(order), order


class Linking(Task[WeekData, NDArray]):
    name = "linking"
    data_type, spec_type, request_type = WeekData, LinkingSpec, Forecast
    metrics = METRICS
    default_samples = TOP
    rank_by = "accuracy"
    smaller = "the number of users"

    @override
    def draw(self, model: Model, data: WeekData, split: Split) -> NDArray:
        return likeliest(model, data.spec, data.weeks[split], TOP)[0]

    @override
    def real(self, data: WeekData, split: Split) -> NDArray:
        return np.pad(data.weeks[split].user[:, None], ((0, 0), (0, TOP - 1)), constant_values=-1)

    @override
    def read_samples(self, data: WeekData, path: Path) -> NDArray:
        """Rows of `week` and `user`, with each week's likeliest user first."""
        from stgan_bench.sources.checkins.answers import read_lists

        return read_lists(path, "user", np.argsort(_shuffled(data.weeks["test"])[1]), data.spec.users, TOP)

    @override
    def export(self, model: Model, spec: LinkingSpec, request: Forecast) -> None:
        """The `n` likeliest users of each week. The input's own ids only tell its traces apart."""
        from stgan_bench.io.export import write_table
        from stgan_bench.sources.checkins.own import read_like

        source = request.given(read_like)
        if spec.places and (numbers_of(source.places, spec.places) == len(spec.places)).all():
            raise UserError(
                "The run knows none of the input's places. Train with data.places=false to link without them."
            )
        weeks = Weeks.of(source)
        users, scores = likeliest(model, spec, weeks, min(request.n, len(spec.users)))
        week, rank = np.indices(users.shape).reshape(2, -1)
        number = source.week[weeks.first[week]]
        start = moments(number, np.zeros(1)).astype("datetime64[D]") if source.dated else number
        columns = {"trace": source.users[weeks.user[week]], "week": start, "rank": rank + 1}
        write_table(
            request.out, [columns | {"user": np.array(spec.users)[users.ravel()], "score": scores.ravel().round(5)}]
        )

    @override
    def export_splits(self, data: WeekData, folder: Path) -> None:
        """The test weeks lack their users."""
        from stgan_bench.io.export import write_table

        for split in filter(data.split.get, SPLITS):
            hidden = ["user"] * (split == "test") + ["place", "latitude", "longitude"] * (not data.spec.places)
            columns = {
                name: cells for name, cells in _shuffled(data.weeks[split])[0].table().items() if name not in hidden
            }
            write_table(folder / f"{split}.csv", [columns])

    @override
    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        if "accuracy" not in scores:
            return []
        return [
            f"Without their users' names, {scores['accuracy']:.1%} of the held-out weeks can be traced back to them."
        ]


TASK = Linking()
