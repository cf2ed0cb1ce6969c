"""Generators that need no training, against which a trained one has to earn its score."""

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Copula(SeriesModel):
    """A Gaussian copula over the flattened window: each feature's own distribution, and linear dependence."""

    def __init__(self, spec: SeriesSpec) -> None:
        super().__init__(spec, "quantile_normal")
        self.gaussian = Gaussian(spec.window * spec.features)

    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        self.gaussian.fit(chunk.flatten(1) for chunk in self.scaled(train).chunks())

    def generate(self, n: int) -> Tensor:
        noise = torch.randn(n, self.window * self.features, device=self.device)
        return self.gaussian.colour(noise).view(n, self.window, self.features)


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

    def prepare(self, train: Windows) -> None:
        self.rows, self.starts = train.rows, train.starts

    def sample(self, n: int, context: None = None) -> Tensor:
        return Windows(self.rows, self.starts, self.window).draw(n)


class Shuffle(Replay):
    """Training windows with their time steps in random order: the right values, and no dynamics."""

    def sample(self, n: int, context: None = None) -> Tensor:
        order = torch.rand(n, self.window, 1, device=self.device).argsort(1)
        return super().sample(n).take_along_dim(order, 1)
