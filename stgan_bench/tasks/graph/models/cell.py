"""CELL: Rendsburg, Heidrich and von Luxburg, "NetGAN without GAN: From Random Walks to Low-Rank Approximations",
ICML 2020.

Departure: graphs are assembled from 500 drawn transitions for each node, so that the scores stay sparse.
"""

from typing import override

import torch
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from scipy import sparse
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Model, Phase, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.descent import adam, descend
from stgan_bench.tasks.graph.models.stopping import Stopping
from stgan_bench.tasks.graph.structure import Answer, GraphSpec, Query, assemble

MAX_NODES, TRANSITIONS, POWER_STEPS = 12_000, 500, 200


class Settings(Stopping):
    rank: PositiveInt
    iterations: NonNegativeInt
    lr: PositiveFloat
    weight_decay: NonNegativeFloat


class CELL(Model):
    def __init__(self, spec: GraphSpec, settings: Settings) -> None:
        super().__init__()
        if spec.nodes > MAX_NODES:
            raise UserError(
                f"CELL holds a logit for every pair, and takes {MAX_NODES:,} nodes; this graph has {spec.nodes:,}."
            )
        self.spec, self.settings = spec, (s := settings)
        self.down, self.up = (
            nn.Parameter(w) for w in torch.randn(2, spec.nodes, s.rank) * (2 / (spec.nodes + s.rank)) ** 0.5
        )

    @override
    def sample(self, n: int, context: Query) -> Answer:
        """S = diag(π) P plus its transpose, where π is P's stationary distribution."""
        nodes, transition = self.spec.nodes, (self.down @ self.up.T).softmax(1)
        stationary = transition.mean(0)
        for _ in range(POWER_STEPS):
            stationary = stationary @ transition
        i, j = torch.as_tensor(context.pairs, device=self.device).T
        scores = stationary[i].double() * transition[i, j] + stationary[j].double() * transition[j, i]
        targets = transition.multinomial(TRANSITIONS, replacement=True).flatten()
        rows = torch.arange(nodes, device=self.device).repeat_interleave(TRANSITIONS)
        weight, *places = (part.cpu().numpy() for part in (stationary[rows], rows, targets))
        drawn = sparse.csr_array((weight, places), (nodes, nodes))
        return Answer([assemble(drawn + drawn.T, self.spec.edges) for _ in range(n)], scores.cpu().numpy())

    @override
    def phases(self, train: NDArray) -> list[Phase]:
        s = self.settings
        optimizer = adam(self, lr=s.lr, decay=s.weight_decay)
        edges = torch.as_tensor(train, device=self.device)
        directed = torch.cat([edges, edges.flip(1)]).T

        def fit(pairs: Tensor) -> Losses:
            loss = -(self.down @ self.up.T).log_softmax(1)[pairs[0], pairs[1]].mean()
            descend(optimizer, loss)
            return {"cross_entropy": loss}

        return [Phase("fit", s.iterations, [Update(fit, lambda: directed)], [optimizer], s.monitor_of_phase())]
