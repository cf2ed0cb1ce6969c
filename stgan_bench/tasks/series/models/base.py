"""What the series models share: they work on scaled windows, and hand back real units."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.tasks.series.scaling import Scaler, Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class SeriesModel(Model):
    def __init__(self, spec: SeriesSpec, scaling: Scaling) -> None:
        super().__init__()
        self.window, self.features = spec.window, spec.features
        self.scaler = Scaler(scaling, spec.features)

    def prepare(self, train: Windows) -> None:
        self.scaler.fit(train.rows)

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

    def sample(self, n: int, context: None = None) -> Tensor:
        return self.scaler.inverse(self.generate(n))
