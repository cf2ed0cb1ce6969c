"""Generators that need no training, against which a trained one has to earn its score.

Where the data has gaps, they draw straight lines across them.
"""

from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.nn.gaps import interpolated
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.tasks.series.models.any_length import AnyLength, Drafting
from stgan_bench.tasks.series.models.base import Kind, Scaling, SeriesModel
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows


class Normal(AnyLength):
    scaling: Kind = "quantile_normal"


class Copula(Drafting):
    """A Gaussian copula over the flattened window: each feature's own distribution, and linear dependence."""

    def __init__(self, spec: SeriesSpec, settings: Normal) -> None:
        super().__init__(spec, settings, takes_gaps=settings.emphasis == "none")
        self.gaussian = Gaussian(spec.window * spec.features)

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        # A value that many rows share narrows the normal scores, and the rarer values would become rarer still.
        self.fit_gaussian(self.gaussian, train, standardise=train.outline is not None and not self.emphasis)

    @override
    def generate(self, n: int) -> Tensor:
        noise = torch.randn(n, self.window * self.features, device=self.device)
        return self.gaussian.colour(noise).view(n, self.window, self.features)


class AR1(SeriesModel):
    """Noise through the inverse of the emphasis: what that filter earns with no network. Features are independent."""

    def __init__(self, spec: SeriesSpec, settings: Scaling) -> None:
        super().__init__(spec, settings, takes_gaps=True)

    @override
    def generate(self, n: int) -> Tensor:
        return torch.randn(n, self.window, self.features, device=self.device)


class Replay(Model):
    """Training windows, drawn at random: what memorising would score."""

    holds_real_records = True
    rows: Tensor
    starts: Tensor

    def __init__(self, spec: SeriesSpec) -> None:
        super().__init__()
        self.window = spec.window
        self.register_buffer("rows", torch.empty(0))
        self.register_buffer("starts", torch.empty(0))

    @override
    def prepare(self, train: Windows) -> None:
        self.rows, self.starts = train.rows, train.starts

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        windows = Windows(self.rows, self.starts, self.window, torch.zeros_like(self.starts))
        return interpolated(windows.draw(n), self.rows.nanmean(0))


class Shuffle(Replay):
    """Training windows with their time steps in random order: the right values, and no dynamics."""

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        order = torch.rand(n, self.window, 1, device=self.device).argsort(1)
        return super().sample(n).take_along_dim(order, 1)
