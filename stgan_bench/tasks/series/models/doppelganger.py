"""DoppelGANger: Lin, Jain, Wang, Fanti and Sekar, "Using GANs for Sharing Networked Time Series Data", IMC 2020.

Each window is rescaled to its own range, and that range is generated first, as "fake attributes" with a critic of their
own. Departures: a label is the only real attribute, and is given, not generated; windows have one length, so there are
no stop flags; and the schedule counts iterations.
Nothing was released for these data: four steps in a pass are our choice, and need not divide the window.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Annotated, override

import torch
import torch.nn.functional as F
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Choice, Game
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.products import Linear
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows


class Settings(GANSettings):
    fake_attributes: bool
    steps_per_pass: PositiveInt
    noise: PositiveInt
    hidden: PositiveInt
    critic: Annotated[list[PositiveInt], Field(min_length=1)]
    lr: PositiveFloat
    noisy_start: bool = False
    objective: Choice = "wasserstein_gp"


def critic_of(inputs: int, widths: Sequence[int], outputs: int) -> nn.Sequential:
    layers = (layer for sizes in pairwise([inputs, *widths]) for layer in (Linear(*sizes), nn.ReLU()))
    return nn.Sequential(*layers, Linear(widths[-1], outputs))


class DoppelGANger(SeriesGAN[Settings]):
    """A record is a flattened window, followed by each feature's midpoint and half-range if those are attributes."""

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, labels, features = settings, self.labelling, spec.features
        self.attributes = 2 * features * s.fake_attributes
        self.generator = nn.ModuleDict(
            {
                "rnn": nn.LSTM(self.attributes + s.noise + labels.classes, s.hidden, batch_first=True),
                "head": nn.Linear(s.hidden, s.steps_per_pass * features),
            }
        )
        self.critic = critic_of(spec.window * features + self.attributes + labels.read, s.critic, 1 + labels.named)
        if s.fake_attributes:
            blocks = (
                [nn.Linear(size, s.hidden), nn.ReLU(), nn.BatchNorm1d(s.hidden)]
                for size in (s.noise + labels.classes, s.hidden)
            )
            self.generator["ranges"] = nn.Sequential(*chain(*blocks), nn.Linear(s.hidden, self.attributes))
            self.auxiliary = critic_of(self.attributes + labels.read, s.critic, 1 + labels.named)
        if settings.noisy_start:
            self.start_as_noise(self.generator, self.generator["head"])

    def record(self, x: Tensor) -> Tensor:
        if not self.attributes:
            return x.flatten(1)
        low, high = x.amin(1, keepdim=True) - 1e-4, x.amax(1, keepdim=True) + 1e-4
        return torch.cat([(x - low) / (high - low), (low + high) / 2, (high - low) / 2], 1).flatten(1)

    def fake_record(self, labels: Tensor) -> Tensor:
        s, n, passes = self.settings, len(labels), -(-self.window // self.settings.steps_per_pass)
        noise, ranges = torch.randn(n, passes + 1, s.noise, device=self.device), torch.zeros(n, 0, device=self.device)
        if self.attributes:
            middle, half = self.generator["ranges"](self.labelling.attach(noise[:, -1], labels)).chunk(2, 1)
            ranges = torch.cat([self.squash(middle), half.sigmoid() if self.bounded else F.softplus(half)], 1)
        inputs = torch.cat([ranges.detach()[:, None].expand(-1, passes, -1), noise[:, :-1]], 2)
        start = torch.randn(2, 1, n, s.hidden, device=self.device).unbind()
        steps = self.generator["head"](self.generator["rnn"](self.labelling.attach(inputs, labels), start)[0])
        steps = steps.flatten(1)[:, : self.window * self.features]
        return torch.cat([steps.sigmoid() if self.attributes else self.squash(steps), ranges], 1)

    @override
    def fake(self, labels: Tensor) -> Tensor:
        x = self.fake_record(labels).view(len(labels), -1, self.features)
        return x[:, -2:-1] + x[:, -1:] * (2 * x[:, :-2] - 1) if self.attributes else x

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        parts = {self.critic: slice(None)} | (
            {self.auxiliary: slice(-self.attributes, None)} if self.attributes else {}
        )
        generator = adam(self.generator, lr=s.lr, betas=(0.5, 0.999))
        games = {critic: Game(s, critic, adam(critic, lr=s.lr, betas=(0.5, 0.999)), self.labelling) for critic in parts}

        def train_all(batch: Labelled) -> Losses:
            real, fake, fooling = self.record(batch.x), self.fake_record(batch.label), []
            for critic, part in reversed(parts.items()):  # the main critic's losses are the ones that are shown
                losses = games[critic].train_discriminator(critic, real[:, part], fake[:, part], labels=batch.label)
                fooling.append(games[critic].generator_loss(critic, None, fake[:, part], labels=batch.label))
            descend(generator, loss := torch.stack(fooling).sum())
            return losses | {"generator": loss}

        optimizers = (game.optimizer for game in games.values())
        return [s.phase("joint", [Update(train_all, self.labelled_batches(train))], generator, *optimizers)]
