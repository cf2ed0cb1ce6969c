"""What the series models share: they work on scaled windows, and hand back real units."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.errors import UserError
from stgan_bench.nn.gaps import interpolated
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.nn.stepwise import Stepwise
from stgan_bench.tasks.series.scaling import Scaler, Scaling
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows


class SeriesModel(Model):
    conditions: tuple[str, ...] = ()  # the fields of `Conditions` that its `sample` heeds

    def __init__(self, spec: SeriesSpec, scaling: Scaling, takes_gaps: bool = False) -> None:
        super().__init__()
        if spec.gaps and not takes_gaps:
            raise UserError(
                f"The data has gaps, which {type(self).__name__} cannot take as it is set. These can: gtgan, "
                "flow, and with model.cell=gru_dt or gru_d, timegan, rcgan, crnngan, tforcing and pforcing. "
                "Or data.gaps=skip keeps only the windows that are whole."
            )
        self.window, self.features, self.gaps = spec.window, spec.features, spec.gaps
        self.scaler = Scaler(scaling, spec.features)

    @override
    def prepare(self, train: Windows) -> None:
        self.scaler.fit(train.rows if train.outline is None else train.outline)
        for reader in self.modules():
            if isinstance(reader, Stepwise):  # the data's features come first among its inputs
                reader.mean[: self.features] = self.centre(self.scaler(train.rows)).nanmean(0)[: len(reader.mean)]

    def scaled(self, train: Windows) -> Windows:
        return train.over(self.scaler(train.rows))

    def batches(self, train: Windows, size: int) -> Callable[[], Tensor]:
        """Draws scaled batches, (size, T, D)."""
        return partial(self.scaled(train).draw, size)

    def squash(self, output: Tensor) -> Tensor:
        """An output layer's activation: a sigmoid where the scaled data lies in [0, 1]."""
        return output.sigmoid() if self.scaler.bounded else output

    def centre(self, x: Tensor) -> Tensor:
        """Scaled data, moved from [0, 1] to [−1, 1] unless it is centred already."""
        return 2 * x - 1 if self.scaler.bounded else x

    @abstractmethod
    def generate(self, n: int) -> Tensor:
        """(n, T, D), scaled."""

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        return self.scaler.inverse(self.generate(n))


class OnAGaussian(SeriesModel):
    """A model that starts from the Gaussian of the flattened windows, fitted with lines across any gaps."""

    keeps_marginals = False

    def __init__(self, spec: SeriesSpec, scaling: Scaling, takes_gaps: bool = False) -> None:
        super().__init__(spec, scaling, takes_gaps)
        self.gaussian = Gaussian(spec.window * spec.features)

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        scaled = self.scaled(train)
        mean = scaled.rows.nanmean(0)
        stretch = torch.ones_like(mean)
        if self.gaps:  # filling narrows a feature's spread, by much if it is mostly missing
            squares = torch.stack([(interpolated(x, mean) - mean).square().sum((0, 1)) for x in scaled.chunks()])
            filled = squares.sum(0) / (len(scaled) * self.window)
            stretch = ((scaled.rows - mean).square().nanmean(0) / filled.clamp_min(1e-12)).sqrt()
        shift = torch.zeros_like(mean)
        if self.keeps_marginals and train.outline is not None:  # a value that many rows share narrows the spread too
            stretch, shift = stretch / (scaled.rows - mean).square().nanmean(0).sqrt().clamp_min(1e-6), mean
        self.gaussian.fit((mean.lerp(interpolated(x, mean), stretch) - shift).flatten(1) for x in scaled.chunks())
        self.weights_hold_records = len(train) <= len(self.gaussian.mean)  # so few span the covariance exactly

    def noise(self, n: int) -> Tensor:
        return torch.randn(n, self.window * self.features, device=self.device)
