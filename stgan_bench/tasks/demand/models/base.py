"""What the trained demand models share: trips to a network's units and back."""

from typing import Literal, override

import torch
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.nn.scaling import Scaler
from stgan_bench.tasks.demand.timeline import GridSpec, Timeline

type Scaling = Literal["minmax", "centred"]  # one range for all cells; or each less its mean, over one deviation


class GridModel(Model):
    typical: Tensor  # the mean, scaled

    def __init__(self, spec: GridSpec, scaling: Scaling) -> None:
        super().__init__()
        self.scaler = Scaler("minmax" if scaling == "minmax" else "standard", *spec.shape, one_unit=True)
        self.register_buffer("typical", torch.zeros(()))

    @override
    def prepare(self, train: Timeline) -> None:
        self.scaler.fit(train.seen)
        self.typical.copy_(self.scaler(train.seen).mean())

    def squash(self, output: Tensor) -> Tensor:
        """A sigmoid where the range is bounded. It starts at the mean, or empty cells would pin it at zero."""
        return (output + self.typical.logit(1e-4)).sigmoid() if self.scaler.bounded else output
