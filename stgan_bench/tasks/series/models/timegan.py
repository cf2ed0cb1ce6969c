"""TimeGAN: Yoon, Jarrett and van der Schaar, "Time-series Generative Adversarial Networks", NeurIPS 2019.

This follows the authors' code where it differs from the paper: a separate supervisor, a one-way
discriminator, square roots in the losses, a moment loss, and a discriminator that rests while it is ahead.
Departures from that code: time runs forwards, and the cells are torch's, with Glorot-uniform kernels.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import observed_mse
from stgan_bench.nn.losses import moment_gap
from stgan_bench.nn.recurrent import Recurrent, plain
from stgan_bench.nn.stepwise import GAP_CELLS, Cell
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows


class Settings(GANSettings, Rates):
    has_other_losses = True

    centred: bool
    cell: Cell
    hidden: PositiveInt
    layers: PositiveInt
    step_noise: PositiveInt | None
    sequence_noise: NonNegativeInt
    autoencoder_iterations: NonNegativeInt
    supervisor_iterations: NonNegativeInt
    generator_steps: PositiveInt
    lr: PositiveFloat
    joint_autoencoder_lr: PositiveFloat
    gamma: NonNegativeFloat
    supervised_weight: NonNegativeFloat
    moment_weight: NonNegativeFloat


def supervised_loss(h: Tensor, next_h: Tensor) -> Tensor:
    return F.mse_loss(next_h[:, :-1], h[:, 1:])


class TimeGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=settings.cell in GAP_CELLS)
        hidden, layers, labels = settings.hidden, settings.layers, self.labelling
        self.noises = settings.step_noise or spec.features, settings.sequence_noise
        self.embedder = Recurrent(settings.cell, spec.features, hidden, layers, hidden)
        cell = plain(settings.cell)  # only the embedder reads the data
        self.recovery = Recurrent(cell, hidden, hidden, layers, spec.features)
        self.generator = Recurrent(cell, sum(self.noises) + labels.classes, hidden, layers, hidden)
        self.supervisor = Recurrent(cell, hidden, hidden, max(layers - 1, 1), hidden)
        self.discriminator = Recurrent(cell, hidden + labels.read, hidden, layers, 1 + labels.named)
        for name, weight in self.named_parameters():
            if "weight" in name:
                nn.init.xavier_uniform_(weight)

    def _input(self, unit: Tensor) -> Tensor:
        return 2 * unit - 1 if self.settings.centred else unit

    @override
    def centre(self, x: Tensor) -> Tensor:
        return super().centre(x) if self.settings.centred else x

    def e(self, x: Tensor) -> Tensor:
        return self.embedder(self.centre(x)).sigmoid()

    def r(self, h: Tensor) -> Tensor:
        return self.squash(self.recovery(self._input(h)))

    def g(self, labels: Tensor) -> Tensor:
        z = self._input(self.noise(labels, *self.noises, draw=torch.rand))
        return self.generator(self.labelling.attach(z, labels)).sigmoid()

    def s(self, h: Tensor) -> Tensor:
        return self.supervisor(self._input(h)).sigmoid()

    @override
    def fake(self, labels: Tensor) -> Tensor:
        return self.r(self.s(self.g(labels)))

    def reconstruction_loss(self, x: Tensor, h: Tensor) -> Tensor:
        return 10 * observed_mse(self.r(h), x).sqrt()

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        autoencoder, supervisor = adam(self.embedder, self.recovery, lr=s.lr), adam(self.supervisor, lr=s.lr)
        joint_autoencoder = adam(self.embedder, self.recovery, lr=s.joint_autoencoder_lr, betas=s.betas)
        generator = adam(self.generator, self.supervisor, lr=s.generator_lr, betas=s.betas)
        discriminator = adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas)
        # It judges the supervisor's output, and with the weight γ the generator's own.
        game = Game(s, self.discriminator, discriminator, self.labelling, shares=(1, s.gamma)[: 1 + bool(s.gamma)])

        def latents(*real_and_fakes: Tensor) -> list[Tensor]:
            return list(map(self._input, real_and_fakes[: 1 + len(game.shares)]))

        def train_autoencoder(real: Labelled) -> Losses:
            loss = self.reconstruction_loss(real.x, self.e(real.x))
            descend(autoencoder, loss)
            return {"reconstruction": loss}

        def train_supervisor(real: Labelled) -> Losses:
            with torch.no_grad():
                h = self.e(real.x)
            loss = supervised_loss(h, self.s(h))
            descend(supervisor, loss)
            return {"supervised": loss}

        def train_generator_then_autoencoder(real: Labelled) -> Losses:
            h, e_hat = self.e(real.x), self.g(real.label)  # the first step leaves the embedder alone, so h serves both
            h_hat, next_h = self.s(torch.cat([e_hat, h.detach()])).chunk(2)
            with frozen(self.recovery):
                moments = moment_gap(self.r(h_hat), real.x)
            adversarial = game.generator_loss(self.discriminator, *latents(h.detach(), h_hat, e_hat), labels=real.label)
            supervised = supervised_loss(h.detach(), next_h)
            descend(generator, adversarial + s.supervised_weight * supervised.sqrt() + s.moment_weight * moments)

            with frozen(self.supervisor):
                next_h = self.s(h)
            reconstruction = self.reconstruction_loss(real.x, h)
            descend(joint_autoencoder, reconstruction + 0.1 * supervised_loss(h, next_h))
            return {
                "generator": adversarial,
                "supervised": supervised,
                "moments": moments,
                "reconstruction": reconstruction,
            }

        def train_discriminator(real: Labelled) -> Losses:
            with torch.no_grad():
                h, e_hat = self.e(real.x), self.g(real.label)
                h_hat = self.s(e_hat)
            return game.train_discriminator(self.discriminator, *latents(h, h_hat, e_hat), labels=real.label)

        draw = self.labelled_batches(train)
        joint = [Update(train_generator_then_autoencoder, draw, s.generator_steps), Update(train_discriminator, draw)]
        return [
            Phase("autoencoder", s.autoencoder_iterations, [Update(train_autoencoder, draw)], [autoencoder]),
            Phase("supervisor", s.supervisor_iterations, [Update(train_supervisor, draw)], [supervisor]),
            s.phase("joint", joint, generator, joint_autoencoder, discriminator),
        ]
