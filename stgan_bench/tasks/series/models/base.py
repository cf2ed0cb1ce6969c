"""What the series models share: they work on scaled windows, and hand back real units."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, override

import numpy as np
import torch
from pydantic import PositiveFloat
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.errors import UserError
from stgan_bench.nn.emphasis import MAX_VALUES, Emphasis, Filter
from stgan_bench.nn.gaps import interpolated, plausibly_filled
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.nn.scaling import Scaler
from stgan_bench.nn.settings import Group
from stgan_bench.nn.stepwise import Stepwise
from stgan_bench.tasks.series.outline import LEVELS, outline
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows

KEPT_VALUES, FITTED_VALUES = 2**26, 2**22  # of emphasised windows, which are no views of the rows
GAUSSIAN_VALUES, CACHED_STEPS = 2**27, 1536
type Kind = Literal["minmax", "standard", "quantile_uniform", "quantile_normal"]


class Scaling(Group):
    scaling: Kind
    emphasis: Filter | Literal["none"] = "none"
    emphasis_gain: PositiveFloat = 0.5
    emphasis_floor: PositiveFloat = 0.01
    emphasis_scores: bool = False


class SeriesModel(Model):
    def __init__(self, spec: SeriesSpec, scaling: Scaling | Kind, takes_gaps: bool = False) -> None:
        super().__init__()
        if spec.gaps and not (takes_gaps or spec.gaps_may_be_filled):
            raise UserError(
                f"The data has gaps, which {type(self).__name__} cannot take as it is set. These can: gtgan, "
                "flow, kovae, "
                "and with model.cell=gru_dt or gru_d, timegan, rcgan, crnngan, tforcing and pforcing. "
                "Or data.gaps=skip keeps only the windows that are whole."
            )
        how = Scaling(scaling=scaling) if isinstance(scaling, str) else scaling
        self.can = replace(self.can, gaps=takes_gaps)
        self.window, self.features, self.gaps = spec.window, spec.features, spec.gaps and takes_gaps
        self.fills_gaps, self.static = spec.gaps and not takes_gaps, [column.static for column in spec.columns]
        self.scaler, self.emphasis = Scaler(how.scaling, spec.features), None
        if how.emphasis != "none" and spec.features * spec.window**2 <= MAX_VALUES:
            self.emphasis = Emphasis(
                how.emphasis, spec.window, spec.features, how.emphasis_gain, how.emphasis_floor, how.emphasis_scores
            )
        self.bounded = self.scaler.bounded and not self.emphasis  # the scaled data lies in [0, 1]

    @override
    def prepare(self, train: Windows) -> None:
        self.scaler.fit(train.rows if train.outline is None else train.outline)
        if self.emphasis:  # which centres each feature
            levels = self.levels(train)
            self.emphasis.fit(levels.rows, levels.chunks, torch.tensor(self.static, device=self.device))
            _fit_scores(self.emphasis, levels.at_most(FITTED_VALUES))
            return
        for reader in self.modules():
            if isinstance(reader, Stepwise):  # the data's features come first among its inputs
                reader.mean[: self.features] = self.centre(self.scaler(train.rows)).nanmean(0)[: len(reader.mean)]

    def levels(self, train: Windows) -> Windows:
        rows = self.scaler(train.rows)
        return train.over(plausibly_filled(rows) if self.fills_gaps else rows)

    def scaled(self, train: Windows) -> Windows:
        if not self.emphasis:
            return self.levels(train)
        kept = self.levels(train).at_most(KEPT_VALUES)
        return kept.apart(torch.cat([self.emphasis(x) for x in kept.chunks()]))

    def in_real_units(self, x: Tensor) -> Tensor:
        return self.scaler.inverse(self.emphasis.inverse(x) if self.emphasis else x)

    def batches(self, train: Windows, size: int) -> Callable[[], Tensor]:
        """Draws scaled batches, (size, T, D)."""
        return partial(self.scaled(train).draw, size)

    def squash(self, output: Tensor) -> Tensor:
        """An output layer's activation: a sigmoid where the scaled data lies in [0, 1]."""
        return output.sigmoid() if self.bounded else output

    def centre(self, x: Tensor) -> Tensor:
        """Scaled data, moved from [0, 1] to [−1, 1] unless it is centred already."""
        return 2 * x - 1 if self.bounded else x

    def cached_sizes(self, n: int) -> list[int]:
        """Parts of `n` windows that stay in a CPU's cache, for a sampler that passes over them many times."""
        size = n if self.device.type == "cuda" else max(CACHED_STEPS // self.window, 1)
        return [min(size, n - done) for done in range(0, n, size)]

    @abstractmethod
    def generate(self, n: int) -> Tensor:
        """(n, T, D), scaled."""

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        return self.in_real_units(self.generate(n))

    def fit_gaussian(self, gaussian: Gaussian, train: Windows, standardise: bool = False) -> None:
        """To the flattened windows, with straight lines across any gaps."""
        scaled = self.scaled(train).at_most(GAUSSIAN_VALUES)
        mean = scaled.rows.nanmean(0)
        variance, stretch = (scaled.rows - mean).square().nanmean(0), mean.new_ones(())
        if self.gaps:  # filling narrows a feature's spread, by much if it is mostly missing
            squares = sum((interpolated(x, mean) - mean).square().sum((0, 1)) for x in scaled.chunks())
            stretch = (variance / (squares / (len(scaled) * self.window) + 1e-12)).sqrt()
        centre, stretch = (0 * mean, stretch / variance.sqrt().clamp_min(1e-6)) if standardise else (mean, stretch)
        windows = (centre + stretch * (interpolated(x, mean) - mean) for x in scaled.chunks())
        gaussian.fit(x.flatten(1) for x in windows)
        self.weights_hold_records = len(train) <= gaussian.block  # so few span the covariance exactly


def _fit_scores(emphasis: Emphasis, levels: Windows) -> None:
    """On a user's data the knots are an outline, as the scaler's are."""
    if not (emphasis.first and emphasis.rest):
        return
    filtered = emphasis.filtered(levels[:]).double()
    for scaler, steps in ((emphasis.first, slice(1)), (emphasis.rest, slice(1, None))):
        values = filtered[:, steps].flatten(0, 1)
        if levels.records is not None:
            whose = levels.records.unfold(0, levels.length, 1)[levels.starts, steps].flatten().cpu().numpy()
            columns = ((column[~np.isnan(column)], whose[~np.isnan(column)]) for column in values.T.cpu().numpy())
            told = [outline(*column) for column in columns]
            values = values.new_tensor(
                np.column_stack([np.full(LEVELS, np.nan) if knots is None else knots for knots in told])
            )
        # A feature with too few values to tell is taken to be normal.
        normal = torch.special.ndtri(torch.linspace(0.001, 0.999, len(values)).to(values))[:, None]
        scaler.fit(torch.where(values.isnan().all(0), normal, values))
