"""Z-GCNETs: Chen, Segovia-Dominguez and Gel, "Z-GCNETs: Time Zigzags at Graph Convolutional Networks for Time Series
Forecasting", ICML 2021. It is not a GAN: a graph GRU whose channels are gated by a picture of the window's topology.

Departures from the authors' code: all images share their axes; the zigzag runs through the unions themselves, with no
copies of the nodes; the scaler is fitted on the training split; the image's last pooling takes all that is left; and
the two halves of a layer alternate, where theirs gives one half to each gate. Daily graphs count without weights.
"""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, override

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.nn.graph import Convolution, Pool, gru_step, learnt_supports, spread
from stgan_bench.tasks.demand.models.base import Point, PointModel
from stgan_bench.tasks.demand.models.topology import Topology
from stgan_bench.tasks.demand.timeline import History, Spec, Timeline


class Settings(Point):
    hidden: Annotated[int, Field(gt=0, multiple_of=2)]
    layers: PositiveInt
    embedding: PositiveInt
    topology: Literal["components", "loops", "constant"]
    threshold: Annotated[float, Field(gt=0, le=1)]
    image_side: Annotated[int, Field(ge=32)]


class Pictured(NamedTuple):
    past: Tensor
    image: Tensor
    target: Tensor


class Layer(nn.Module):
    """Half of its outputs are a graph convolution of this step, and half a map of the layer's whole input window."""

    def __init__(self, embedding: int, steps: int, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        half, pool = outputs // 2, nn.MaxPool2d(3, 2)
        self.spatial, self.temporal = Pool(embedding, 2 * (inputs + hidden), half), Pool(embedding, inputs, half)
        self.over_time, self.bias = (
            nn.Parameter(torch.rand(steps) / steps),
            nn.Parameter(torch.zeros(embedding, outputs)),
        )
        convolutions = nn.Conv2d(1, 8, 3, 2), nn.ReLU(), pool, nn.Conv2d(8, half, 3, 2)
        self.picture = nn.Sequential(*convolutions, nn.ReLU(), nn.AdaptiveMaxPool2d(1), nn.Flatten())
        nn.init.ones_(convolutions[-1].get_parameter("bias"))  # or most channels would start shut, and stay so

    @override
    def forward(self, embeddings: Tensor, supports: Tensor, window: Tensor, image: Tensor) -> Convolution:
        gate, spatial, bias = self.picture(image), self.spatial(embeddings), (embeddings @ self.bias)[:, None]
        temporal = gate * self.temporal(embeddings)(torch.tensordot(self.over_time, window, 1))
        # The halves alternate, so that each gate of the GRU has some of both.
        return lambda z: (
            torch.stack([gate * spatial(torch.cat([z, *spread(supports, z)], 2)), temporal], 3).flatten(2) + bias
        )


class ZGCNETs(PointModel[Settings]):
    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, self.embeddings = settings, nn.Parameter(torch.randn(spec.places, settings.embedding))
        self.cells = nn.ModuleList(
            nn.ModuleList(Layer(s.embedding, self.history, size, s.hidden, k * s.hidden) for k in (2, 1))
            for size in [1, *[s.hidden] * (s.layers - 1)]
        )
        self.head = nn.Linear(s.hidden, spec.horizon)
        self.images: Callable[[Tensor, Tensor], Tensor] = Topology(spec, s.topology, s.threshold, s.image_side)

    @override
    def forward(self, x: Tensor, image: Tensor) -> Tensor:
        supports, window = learnt_supports(self.embeddings, 2), x.permute(1, 2, 0)[..., None]
        for cell in self.cells:
            gates, candidate = (layer(self.embeddings, supports, window, image) for layer in cell.children())
            h = x.new_zeros(x.shape[2], len(x), self.settings.hidden)
            window = torch.stack([h := gru_step(gates, candidate, inputs, h) for inputs in window])
        return self.head(window[-1]).permute(1, 2, 0)

    @override
    def sample(self, n: int, context: History) -> Tensor:
        past = context.past[:, -self.history :]
        forecast = self.in_real_units(self.guess(self.scaled(past), self.images(past, context.slot)))
        return forecast.expand(n, *forecast.shape)

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        lags = range(self.history, 0, -1)
        starts, at, slots = (
            train.starts(lags),
            train.examples(lags, 0),
            torch.as_tensor(train.slots, device=self.device),
        )
        images = torch.cat([self.images(at(part).past, slots[part]) for part in starts.split(256)])

        def draw() -> Pictured:
            chosen = torch.randint(len(starts), (self.settings.batch_size,), device=self.device)
            past, _, target = at(starts[chosen])
            return Pictured(past, images[chosen], target)

        def loss(batch: Pictured) -> Tensor:
            return self.error(self.guess(self.scaled(batch.past), batch.image), batch.target)

        return [self.regression(f"{self.settings.loss}_error", loss, draw)]
