"""WaveGAN: Donahue, McAuley and Puckette, "Adversarial Audio Synthesis", ICLR 2019.

Departures, for windows of tens of steps and not 16,384: three layers of stride 2 and kernel 5, in place of five of
stride 4 and kernel 25, and a phase shuffle of one step.
"""

from itertools import pairwise
from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.nn.adversary import Choice, Game
from stgan_bench.nn.descent import adam
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(GANSettings):
    noise: PositiveInt
    channels: PositiveInt
    shuffle: NonNegativeInt
    critic_steps: PositiveInt
    lr: PositiveFloat
    noisy_start: bool = False
    objective: Choice = "wasserstein_gp"


def phase_shuffle(x: Tensor, reach: int) -> Tensor:
    """(B, C, T), shifted by one random number of steps, and reflected at the ends."""
    last = x.shape[2] - 1
    steps = torch.arange(last + 1, device=x.device) + torch.randint(-reach, reach + 1, (1,), device=x.device)
    return x.index_select(2, (last - (last - steps.abs()).abs()).clamp(min=0))


class WaveGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        widths, shortest = [settings.channels * 2**depth for depth in range(3)], -(-spec.window // 8)
        seed, labels = widths[-1] * shortest, self.labelling
        self.generator = nn.Sequential(
            nn.Linear(settings.noise + labels.classes, seed), nn.Unflatten(1, (-1, shortest))
        )
        for sizes in pairwise([*widths[::-1], spec.features]):
            self.generator.extend([nn.ReLU(), nn.ConvTranspose1d(*sizes, 5, stride=2, padding=2, output_padding=1)])
        self.critic = nn.ModuleList(
            nn.Conv1d(*sizes, 5, stride=2, padding=2) for sizes in pairwise([spec.features + labels.read, *widths])
        )
        self.critic.append(nn.Linear(seed, 1 + labels.named))
        if settings.noisy_start:
            self.start_as_noise(self.generator, self.generator[-1])

    @override
    def fake(self, labels: Tensor) -> Tensor:
        z = self.labelling.attach(torch.randn(len(labels), self.settings.noise, device=self.device), labels)
        return self.squash(2 * self.generator(z)[..., : self.window].mT)

    def judge(self, x: Tensor) -> Tensor:
        (*convolutions, head), h = self.critic, x.mT
        for convolution in convolutions:
            h = F.leaky_relu(convolution(h), 0.2)
            h = h if convolution is convolutions[-1] else phase_shuffle(h, self.settings.shuffle)
        return head(h.flatten(1))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator, critic = (adam(network, lr=s.lr, betas=(0.5, 0.9)) for network in (self.generator, self.critic))
        updates = self.usual_updates(
            train, Game(s, self.critic, critic, self.labelling), self.judge, generator, s.critic_steps
        )
        return [s.phase("joint", updates, generator, critic)]
