"""WaveGAN: Donahue, McAuley and Puckette, "Adversarial Audio Synthesis", ICLR 2019.

Departures, for windows of tens of steps and not 16,384: three layers of stride 2 and kernel 5, in place of five of
stride 4 and kernel 25, and a phase shuffle of one step.
"""

from itertools import pairwise
from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.losses import input_gradient
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


def phase_shuffle(x: Tensor, reach: int) -> Tensor:
    """(B, C, T), shifted by one random number of steps, and reflected at the ends."""
    last = x.shape[2] - 1
    steps = torch.arange(last + 1, device=x.device) + torch.randint(-reach, reach + 1, (1,), device=x.device)
    return x.index_select(2, (last - (last - steps.abs()).abs()).clamp(min=0))


class WaveGAN(SeriesModel):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        noise: PositiveInt,
        channels: PositiveInt,
        shuffle: NonNegativeInt,
        batch_size: PositiveInt,
        iterations: NonNegativeInt,
        critic_steps: PositiveInt,
        lr: PositiveFloat,
        penalty_weight: NonNegativeFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling)
        self.noise, self.shuffle, self.batch_size, self.iterations = noise, shuffle, batch_size, iterations
        self.critic_steps, self.lr, self.penalty_weight, self.average = critic_steps, lr, penalty_weight, average
        self.monitor = Monitor(validate_every) if validate_every else None

        widths, shortest = [spec.features, channels, 2 * channels, 4 * channels], -(-spec.window // 8)
        self.generator = nn.Sequential(nn.Linear(noise, widths[-1] * shortest), nn.Unflatten(1, (widths[-1], shortest)))
        for sizes in pairwise(widths[::-1]):
            self.generator.extend([nn.ReLU(), nn.ConvTranspose1d(*sizes, 5, stride=2, padding=2, output_padding=1)])
        self.critic = nn.ModuleList(nn.Conv1d(*sizes, 5, stride=2, padding=2) for sizes in pairwise(widths))
        self.critic.append(nn.Linear(widths[-1] * shortest, 1))

    @override
    def generate(self, n: int) -> Tensor:
        return self.squash(2 * self.generator(torch.randn(n, self.noise, device=self.device))[..., : self.window].mT)

    def judge(self, x: Tensor) -> Tensor:
        *convolutions, head = self.critic
        h = self.centre(x).mT
        for convolution in convolutions:
            h = F.leaky_relu(convolution(h), 0.2)
            h = h if convolution is convolutions[-1] else phase_shuffle(h, self.shuffle)
        return head(h.flatten(1))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator, critic = (adam(network, lr=self.lr, betas=(0.5, 0.9)) for network in (self.generator, self.critic))
        stretch = 2 if self.scaler.bounded else 1  # the penalty is on the gradient in the centred data

        def train_critic(x: Tensor) -> Losses:
            with torch.no_grad():
                fake = self.generate(len(x))
            on_real, on_fake = self.judge(torch.cat([x, fake])).chunk(2)
            slope = (input_gradient(self.judge, x.lerp(fake, torch.rand_like(x[:, :1, :1]))) + 1e-12).sqrt() / stretch
            distance, penalty = on_real.mean() - on_fake.mean(), (slope - 1).square().mean()
            descend(critic, self.penalty_weight * penalty - distance)
            return {"wasserstein": distance, "penalty": penalty}

        def train_generator(x: Tensor) -> Losses:
            with frozen(self.critic):
                loss = -self.judge(self.generate(len(x))).mean()
            descend(generator, loss)
            return {"generator": loss}

        draw = self.batches(train, self.batch_size)
        updates = [Update(train_critic, draw, self.critic_steps), Update(train_generator, draw)]
        return [Phase("joint", self.iterations, updates, [generator, critic], self.monitor, self.average)]
