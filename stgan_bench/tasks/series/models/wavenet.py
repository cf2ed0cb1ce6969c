"""WaveNet: van den Oord et al., "WaveNet: A Generative Model for Raw Audio", 2016.

Departures, for short windows of several features: a Gaussian mixture in place of the softmax over μ-law bins, and
one run of dilations, just long enough to see the whole window.
Gradients are clipped at 1.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.tanh import tanh
from stgan_bench.nn.mixture import Mixture
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(Schedule, Scaling):
    channels: PositiveInt
    components: PositiveInt
    lr: PositiveFloat


def delayed(x: Tensor, steps: int) -> Tensor:
    return F.pad(x, (0, 0, steps, 0))[:, : x.shape[1]]


class Block(nn.Module):
    """A causal convolution of two taps, gated, with a residual and a skip output."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.taps, self.outputs = nn.Linear(2 * channels, 2 * channels), nn.Linear(channels, 2 * channels)

    @override
    def forward(self, now: Tensor, before: Tensor) -> tuple[Tensor, Tensor]:
        signal, gate = self.taps(torch.cat([now, before], -1)).chunk(2, -1)
        residual, skip = self.outputs(tanh(signal) * gate.sigmoid()).chunk(2, -1)
        return now + residual, skip


class WaveNet(SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.settings, channels = settings, settings.channels
        self.embed = nn.Linear(spec.features, channels)
        self.blocks = nn.ModuleList(Block(channels) for _ in range((spec.window - 1).bit_length()))
        self.mix = nn.Sequential(nn.ReLU(), nn.Linear(channels, channels), nn.ReLU())
        self.head = Mixture(channels, spec.features, settings.components)

    def states(self, x: Tensor) -> Tensor:
        """At each step, from the steps before it."""
        h, skips = self.embed(delayed(self.centre(x), 1)), x.new_zeros(())
        for depth, block in enumerate(self.blocks):
            h, skip = block(h, delayed(h, 2**depth))
            skips = skips + skip
        return self.mix(skips)

    @override
    def generate(self, n: int) -> Tensor:
        """Each block keeps its inputs, so a step costs one pass and not a whole window's."""
        inputs: list[list[Tensor]] = [[] for _ in self.blocks]
        previous, values = torch.zeros(n, self.features, device=self.device), []
        for step in range(self.window):
            h, skips = self.embed(previous), previous.new_zeros(())
            for depth, (block, seen) in enumerate(zip(self.blocks, inputs, strict=True)):
                seen.append(h)
                h, skip = block(h, seen[step - 2**depth] if step >= 2**depth else torch.zeros_like(h))
                skips = skips + skip
            values.append(self.head.draw(self.mix(skips)))
            previous = self.centre(values[-1])
        return torch.stack(values, 1)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        optimizer = adam(self, lr=self.settings.lr)

        def fit(x: Tensor) -> Losses:
            loss = self.head.nll(self.states(x), x)
            descend(optimizer, loss, clip=1.0)
            return {"nll": loss}

        return [
            self.settings.phase("likelihood", [Update(fit, self.batches(train, self.settings.batch_size))], optimizer)
        ]
