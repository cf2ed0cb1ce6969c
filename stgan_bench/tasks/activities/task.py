"""The activities task."""

from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench import events
from stgan_bench.contracts import SPLITS, Export, Model, Scores, Split, Task, copying
from stgan_bench.errors import Diverged, UserError
from stgan_bench.sources.checkins import ROLES, moments
from stgan_bench.sources.checkins.weeks import Weeks, numbers_of
from stgan_bench.tasks.activities.data import OTHER, SHORTEST, ChainData, Chains, ChainSpec, chains_of
from stgan_bench.tasks.activities.metrics import METRICS

SCORED, AT_ONCE = 2000, 2000  # chains
DECIMALS = 4  # of a degree, which is about ten metres


def generated(model: Model, spec: ChainSpec, n: int) -> Chains:
    """As they are exported: to the second, or to the hour where the data is."""
    chains = {name: column.cpu().numpy() for name, column in model.sample(n, None).items()}
    if not all(np.isfinite(column).all() for column in chains.values()):
        raise Diverged("Training diverged: the model's chains are not finite.")
    ticks = 1 if spec.whole_hours else 3600
    return chains | {
        "hour": np.floor(chains["hour"] * ticks + 1e-6) / ticks,
        "position": chains["position"].round(DECIMALS),
    }


def _table(spec: ChainSpec, chains: Chains, done: int) -> dict[str, NDArray]:
    """Each chain is a new user. Its visits share a place where their category and position are the same."""
    user, hour = done + np.arange(len(chains["length"])).repeat(chains["length"]), chains["hour"]
    spot = np.unique(np.c_[user, chains["category"], chains["position"]], axis=0, return_inverse=True)[1]
    spot -= np.minimum.reduceat(spot, chains["length"].cumsum() - chains["length"]).repeat(chains["length"])
    names = np.strings.add("synthetic_", user.astype(str))
    cells = {
        "user": names,
        "place": names + "_" + spot.astype(str),
        "category": np.array(spec.categories)[chains["category"]],
    }
    cells |= dict(zip(("latitude", "longitude"), chains["position"].T, strict=True))
    cells["time"] = moments(spec.week, hour)
    return {name: cells[role] for role, name in spec.columns.items()}


class Activities(Task[ChainData, Chains]):
    name = "activities"
    data_type, spec_type = ChainData, ChainSpec
    metrics = METRICS
    default_samples = 1000
    rank_by = "distance"
    smaller = "the number of check-ins"
    guards = ("copy_rate",)

    @override
    def draw(self, model: Model, data: ChainData, split: Split) -> Chains:
        return generated(model, data.spec, min(data.split["train"], SCORED))

    @override
    def real(self, data: ChainData, split: Split) -> Chains:
        return data.chains(split)

    @override
    def read_samples(self, data: ChainData, path: Path) -> Chains:
        """Check-ins as exported or under the usual names, of which each user's week is a chain."""
        from stgan_bench.io.dialect import Dialect
        from stgan_bench.io.table import Table
        from stgan_bench.sources.checkins.own import read_like

        named = [data.spec.columns[role] for role in ROLES if role in data.spec.columns]
        is_as_exported = all(map(Table(path, Dialect(), named).find, named))
        source, known = read_like({"columns": named * is_as_exported}, path), data.spec.categories
        if (source.position is not None) < data.spec.has_positions or (len(known) > 1 and not source.categories):
            raise UserError(f"{path.name} should have the data's columns: {', '.join(data.spec.columns)}.")
        names = [name if name in known else OTHER for name in source.categories or known[:1]]
        if (number := numbers_of(np.array(names), known)).max() == len(known):
            raise UserError(
                f"{path.name} has the category '{source.categories[number.argmax()]}', which the data lacks."
            )
        if not len(weeks := Weeks.of(source, SHORTEST)):
            raise UserError(f"{path.name} has no week in which a user makes {SHORTEST} visits.")
        chains = chains_of(weeks, number[source.category])
        return chains | {"position": chains["position"] * data.spec.has_positions}

    @override
    def export(self, model: Model, spec: ChainSpec, request: Export) -> None:
        from stgan_bench.io.export import write_table

        write_table(request.out, (_table(spec, generated(model, spec, n), done) for done, n in request.chunks(AT_ONCE)))
        events.note("The model generates weekdays and local times, but no dates. So all chains lie in one week.")

    @override
    def export_splits(self, data: ChainData, folder: Path) -> None:
        from stgan_bench.io.export import write_table

        for split in filter(data.split.get, SPLITS):
            write_table(folder / f"{split}.csv", [data.weeks[split].table()])

    @override
    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        return copying(scores, real, "training weeks")


TASK = Activities()
