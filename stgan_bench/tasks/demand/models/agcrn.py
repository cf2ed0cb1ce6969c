"""AGCRN: Bai, Yao, Li, Wang and Wang, "Adaptive Graph Convolutional Recurrent Network for Traffic Forecasting", NeurIPS
2020. It learns its own graph from node embeddings, and does not read the data's.

It is built from the cell as the particle-flow and Z-GCNETs code have it, with the latter's schedule.
"""

from typing import override

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.nn.graph import AdaptiveGRU, learnt_supports
from stgan_bench.tasks.demand.models.base import Point, PointModel
from stgan_bench.tasks.demand.timeline import Spec


class Settings(Point):
    hidden: PositiveInt
    layers: PositiveInt
    embedding: PositiveInt


class AGCRN(PointModel[Settings]):
    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, self.embeddings = settings, nn.Parameter(torch.randn(spec.places, settings.embedding))
        self.cells = nn.ModuleList(
            AdaptiveGRU(s.embedding, 2, s.hidden if depth else 1, s.hidden) for depth in range(s.layers)
        )
        self.head = nn.Linear(s.hidden, spec.horizon)

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> Tensor:
        supports, sequence = learnt_supports(self.embeddings, 2), list(x.permute(1, 2, 0)[..., None])
        for cell in self.cells:
            step, h = cell(self.embeddings, supports), x.new_zeros(x.shape[2], len(x), self.settings.hidden)
            sequence = [h := step(inputs, h) for inputs in sequence]
        return self.head(sequence[-1]).permute(1, 2, 0)
