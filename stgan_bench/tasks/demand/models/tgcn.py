"""T-GCN: Zhao et al., "T-GCN: A Temporal Graph Convolutional Network for Traffic Prediction", 2020.

Departures from the authors' code: values are standardised, not divided by their maximum; weight decay is decoupled from
the loss; and the weights are chosen on the validation split, where theirs are chosen on the test split.
"""

from typing import override

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.nn.graph import Convolution, gru_step, normalised, spread
from stgan_bench.tasks.demand.models.base import Point, PointModel, dense_graph
from stgan_bench.tasks.demand.timeline import Spec


class Settings(Point):
    hidden: PositiveInt
    sees_itself: bool


class TGCN(PointModel[Settings]):
    support: Tensor

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        graph, hidden = dense_graph(spec), settings.hidden
        loops = (3 * graph.sum(1) + 1).diag() if settings.sees_itself else torch.eye(spec.places)
        self.register_buffer("support", normalised(graph + loops)[None], persistent=False)
        self.gates, self.candidate = nn.Linear(1 + hidden, 2 * hidden), nn.Linear(1 + hidden, hidden)
        self.head = nn.Linear(hidden, spec.horizon)
        nn.init.ones_(self.gates.bias)

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> Tensor:
        def convolved(linear: nn.Linear) -> Convolution:
            return lambda z: linear(spread(self.support, z)[0])

        h = x.new_zeros(x.shape[2], len(x), self.settings.hidden)
        for step in x.permute(1, 2, 0)[..., None]:
            h = gru_step(convolved(self.gates), convolved(self.candidate), step, h)
        return self.head(h).permute(1, 2, 0)
