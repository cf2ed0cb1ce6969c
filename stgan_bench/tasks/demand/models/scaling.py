"""Trips to a network's units and back, fitted on the training frames."""

from typing import Literal, override

import torch
from torch import Tensor, nn

type Scaling = Literal["minmax", "centred"]


class Scaler(nn.Module):
    """`minmax` maps one global range onto [0, 1]. `centred` takes each cell's mean away, and divides all by one
    deviation, so that a squared error still weighs cells as RMSE does."""

    offset: Tensor
    unit: Tensor
    typical: Tensor  # the mean, scaled

    def __init__(self, scaling: Scaling, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.bounded = scaling == "minmax"
        self.register_buffer("offset", torch.zeros(shape))
        self.register_buffer("unit", torch.ones(()))
        self.register_buffer("typical", torch.zeros(()))

    def fit(self, frames: Tensor) -> None:
        self.offset.copy_(frames.min() if self.bounded else frames.mean(0))
        shifted = frames - self.offset
        self.unit.copy_((shifted.max() if self.bounded else shifted.std()).clamp_min(1e-6))
        self.typical.copy_(shifted.mean() / self.unit)

    @override
    def forward(self, frames: Tensor) -> Tensor:
        return (frames - self.offset) / self.unit

    def squash(self, output: Tensor) -> Tensor:
        """A sigmoid where the range is bounded. It starts at the mean, or empty cells would pin it at zero."""
        return (output + self.typical.logit(1e-4)).sigmoid() if self.bounded else output

    def inverse(self, scaled: Tensor) -> Tensor:
        return self.offset + self.unit * scaled
