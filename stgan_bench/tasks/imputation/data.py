"""A timeline with some known values hidden.

Test rows are kept from training whole. Validation rows train, except for their hidden values.
"""

from functools import cached_property
from typing import Annotated, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveInt

from stgan_bench.contracts import SPLITS, Dataset, Split
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Names
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.nn.pieces import Pieces
from stgan_bench.sources import splits
from stgan_bench.sources.timelines import Timeline
from stgan_bench.sources.timelines.places import DAY, WEEK
from stgan_bench.sources.timelines.protocols import Masked
from stgan_bench.tasks.imputation.gappy import FillSpec, Gappy, Training
from stgan_bench.tasks.imputation.hiding import Shape, pattern

FEWEST_ROWS, MANY_IDS, STRETCHES = 50, 30, 30
SCORED_VALUES, PATCH = (
    {"validation": 10_000, "test": 30_000},
    200,
)  # past these, evenly spread patches of rows are scored
YEAR = 365.2425 * DAY


class Hiding(BaseModel):
    hide: Shape
    share: Annotated[float, Field(gt=0, le=0.9)]
    target: Names
    draws: PositiveInt
    one_unit: bool


class GapData(Dataset):
    spec: FillSpec

    def __init__(self, source: Timeline, settings: Hiding) -> None:
        self.source, self.own, self.share, self.values = source, source.own, settings.share, source.rows
        self.private = ("samples", "weights") * self.own  # fills lie near the truth, and means are of few records
        if len(self.values) < FEWEST_ROWS:
            raise UserError(f"{len(self.values)} rows are too few to train and to score: {FEWEST_ROWS} are needed.")
        targets = source.named(settings.target, "data.target") or list(range(len(source.names)))
        is_target, missing = np.isin(range(len(source.names)), targets), np.isnan(self.values)
        self.shape: Shape = (
            "blocks" if settings.hide == "like_gaps" and not missing[:, targets].any() else settings.hide
        )
        self.roles = _roles(source) if source.roles is None else source.roles
        if isinstance(source, Masked) and settings.hide == "like_gaps":
            self.hidden = source.hidden
        else:
            self.hidden = self._hidden(missing, is_target)
        self.scored = {
            split: self.hidden & is_target & (self.roles == SPLITS.index(split))[:, None] for split in SPLITS
        }
        self.visible = np.where(self.hidden, np.nan, self.values)

        train = self.visible[self.roles < 2]
        if (empty := np.isnan(train).all(0)).any():
            raise UserError(
                f"'{source.names[empty.argmax()]}' has no value in the training rows. Leave it out with data.features="
            )
        self.split = {"train": int((~np.isnan(train)).sum())} | {s: int(self.scored[s].sum()) for s in SPLITS[1:]}
        if not self.split["test"]:
            raise UserError("No known value was hidden in the test rows. Raise data.share, or add data.hide=points.")
        one_unit, deviations = settings.one_unit or len(source.names) == 1, np.nanstd(train, 0)
        self.in_deviations = not (one_unit or len(targets) == 1)
        self.units = np.where(self.in_deviations & (deviations > 0), deviations, 1)
        self.spec = FillSpec(
            source.names,
            targets,
            (np.nanmin(train, 0) >= 0).tolist(),
            one_unit,
            _periods(source),
            int(source.lengths.max()),
            settings.draws,
        )
        self.calendar = self.spec.calendar(source.clock())
        self.origins = {digest(np.nan_to_num(source.rows)): digest(self.roles == 2)}
        self.values_hash = digest(
            np.nan_to_num(self.values), missing, self.hidden, source.lengths, self.calendar, settings.model_dump()
        )

    def _hidden(self, missing: NDArray, is_target: NDArray) -> NDArray:
        """Helpers are hidden only along with whole steps, or as the data's own gaps take them."""
        random, longest, hidden = np.random.default_rng(0), int(self.source.lengths.max()), np.zeros_like(missing)
        hideable = ~missing & (is_target | (self.shape in ("steps", "like_gaps")))
        for split, limit in SCORED_VALUES.items():
            rows = np.flatnonzero(self.roles == SPLITS.index(split))
            for _ in range(20):  # a few long gaps may all land elsewhere
                hidden[rows] |= (pattern(self.shape, missing, self.share, longest, random) & hideable)[rows]
                if (count := hidden[rows][:, is_target].sum()) >= self.share / 2 * hideable[rows][:, is_target].sum():
                    break
            hidden[rows[np.arange(len(rows)) // PATCH % (count // limit + 1) > 0]] = False
        return hidden

    def shown(self, split: Split, device: torch.device) -> Gappy:
        whole = Gappy(
            Pieces.cut(self.visible, self.source.lengths, device),
            torch.as_tensor(self.calendar, device=device),
            torch.as_tensor(self.scored[split], device=device),
        )
        return whole if split == "test" else whole.only(torch.as_tensor(self.roles < 2, device=device))

    @override
    def train(self, device: torch.device) -> Training:
        return Training(**vars(self.shown("train", device)), shape=self.shape, share=self.share)

    def truth(self, split: Split) -> NDArray:
        return self.values[self.scored[split]]

    def columns(self, split: Split) -> NDArray:
        return self.scored[split].nonzero()[1]

    @cached_property
    def gap_lengths(self) -> dict[Split, NDArray]:
        """Of the gap in which each scored value lies, as the model sees it."""
        back, ahead = Pieces.cut(self.visible, self.source.lengths).gap_ends()
        return {split: back.numpy()[cells] + ahead.numpy()[cells] - 1 for split, cells in self.scored.items()}

    @override
    def describe(self) -> dict[str, str]:
        spec, shape = self.spec, {"like_gaps": "in the shapes of its gaps"}.get(self.shape, f"as {self.shape}")
        facts = self.source.facts | {
            "rows": f"{len(self.values):,}, of {spec.features:,} columns",
            "gaps": f"{np.isnan(self.values).mean():.1%} of the values",
            "filled": listed([spec.names[place] for place in spec.targets], 12),
            "hidden": f"{self.split['validation']:,} values validate and {self.split['test']:,} test, {shape}",
            "scores": "in each column's deviations" if self.in_deviations else "in the data's units",
        }
        return facts | ({"text left as it is": listed(list(self.source.texts))} if self.source.texts else {})


def _roles(source: Timeline) -> NDArray:
    owners = source.row_owners
    if owners.max() + 1 >= MANY_IDS:
        return splits.by_id(np.bincount(owners))[owners]
    return splits.by_stretch(len(owners), max(len(owners) // STRETCHES, min(len(owners) // 10, 100)))


def _periods(source: Timeline) -> list[float]:
    """Those that the steps can resolve, and that the data repeats."""
    if not (source.calendar and source.calendar.dated):
        return []
    times = source.clock()
    step, span = np.median(np.abs(np.diff(times))), np.ptp(times)
    waves = [(DAY, 4, 4), (WEEK, 2, 4), (YEAR, 2, 2.5)]  # each with its harmonics, and how often it must come
    return [
        period / k
        for period, harmonics, repeats in waves
        for k in range(1, harmonics + 1)
        if span >= repeats * period and period / k > 2.5 * step
    ]
