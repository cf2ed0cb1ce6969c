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

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import observed_mse
from stgan_bench.nn.losses import as_fake, as_real, moment_gap
from stgan_bench.nn.recurrent import Recurrent, plain
from stgan_bench.nn.stepwise import GAP_CELLS, Cell
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.models.steps import step_gap
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class TimeGAN(SeriesModel):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        centred: bool,
        cell: Cell,
        hidden: PositiveInt,
        layers: PositiveInt,
        step_noise: PositiveInt | None,
        sequence_noise: NonNegativeInt,
        instance_noise: NonNegativeFloat,
        batch_size: PositiveInt,
        autoencoder_iterations: NonNegativeInt,
        supervisor_iterations: NonNegativeInt,
        iterations: NonNegativeInt,
        generator_steps: PositiveInt,
        lr: PositiveFloat,
        generator_lr: PositiveFloat,
        discriminator_lr: PositiveFloat,
        joint_autoencoder_lr: PositiveFloat,
        betas: tuple[Fraction, Fraction],
        gamma: NonNegativeFloat,
        supervised_weight: NonNegativeFloat,
        moment_weight: NonNegativeFloat,
        step_weight: NonNegativeFloat,
        discriminator_threshold: NonNegativeFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=cell in GAP_CELLS)
        self.centred, self.instance_noise, self.batch_size = centred, instance_noise, batch_size
        self.step_noise, self.sequence_noise = step_noise or spec.features, sequence_noise
        self.schedule = autoencoder_iterations, supervisor_iterations, iterations
        self.rates = lr, generator_lr, discriminator_lr, joint_autoencoder_lr
        self.generator_steps, self.betas, self.average = generator_steps, betas, average
        self.gamma, self.supervised_weight, self.moment_weight = gamma, supervised_weight, moment_weight
        self.step_weight, self.discriminator_threshold = step_weight, discriminator_threshold
        self.monitor = Monitor(validate_every) if validate_every else None

        self.embedder = Recurrent(cell, spec.features, hidden, layers, hidden)
        cell = plain(cell)  # only the embedder reads the data
        self.recovery = Recurrent(cell, hidden, hidden, layers, spec.features)
        self.generator = Recurrent(cell, self.step_noise + sequence_noise, hidden, layers, hidden)
        self.supervisor = Recurrent(cell, hidden, hidden, max(layers - 1, 1), hidden)
        self.discriminator = Recurrent(cell, hidden, hidden, layers, 1)
        for name, weight in self.named_parameters():
            if "weight" in name:
                nn.init.xavier_uniform_(weight)

    def _input(self, unit: Tensor) -> Tensor:
        return 2 * unit - 1 if self.centred else unit

    @override
    def centre(self, x: Tensor) -> Tensor:
        return super().centre(x) if self.centred else x

    def e(self, x: Tensor) -> Tensor:
        return self.embedder(self.centre(x)).sigmoid()

    def r(self, h: Tensor) -> Tensor:
        return self.squash(self.recovery(self._input(h)))

    def g(self, n: int) -> Tensor:
        per_step = torch.rand(n, self.window, self.step_noise, device=self.device)
        per_sequence = torch.rand(n, 1, self.sequence_noise, device=self.device)
        z = torch.cat([per_step, per_sequence.expand(-1, self.window, -1)], 2)
        return self.generator(self._input(z)).sigmoid()

    def s(self, h: Tensor) -> Tensor:
        return self.supervisor(self._input(h)).sigmoid()

    def d(self, *latents: Tensor) -> tuple[Tensor, ...]:
        h = self._input(torch.cat(latents))
        if self.instance_noise:
            h = h + self.instance_noise * torch.randn_like(h)
        return self.discriminator(h).chunk(len(latents))

    @override
    def generate(self, n: int) -> Tensor:
        return self.r(self.s(self.g(n)))

    def reconstruction_loss(self, x: Tensor, h: Tensor) -> Tensor:
        return 10 * observed_mse(self.r(h), x).sqrt()

    @staticmethod
    def supervised_loss(h: Tensor, next_h: Tensor) -> Tensor:
        return F.mse_loss(next_h[:, :-1], h[:, 1:])

    @override
    def phases(self, train: Windows) -> list[Phase]:
        lr, generator_lr, discriminator_lr, joint_autoencoder_lr = self.rates
        autoencoder = adam(self.embedder, self.recovery, lr=lr)
        supervisor = adam(self.supervisor, lr=lr)
        joint_autoencoder = adam(self.embedder, self.recovery, lr=joint_autoencoder_lr, betas=self.betas)
        generator = adam(self.generator, self.supervisor, lr=generator_lr, betas=self.betas)
        discriminator = adam(self.discriminator, lr=discriminator_lr, betas=self.betas)

        def train_autoencoder(x: Tensor) -> Losses:
            loss = self.reconstruction_loss(x, self.e(x))
            descend(autoencoder, loss)
            return {"reconstruction": loss}

        def train_supervisor(x: Tensor) -> Losses:
            with torch.no_grad():
                h = self.e(x)
            loss = self.supervised_loss(h, self.s(h))
            descend(supervisor, loss)
            return {"supervised": loss}

        def train_generator_then_autoencoder(x: Tensor) -> Losses:
            h = self.e(x)  # the first step leaves the embedder alone, so this pass serves both
            e_hat = self.g(len(x))
            h_hat, next_h = self.s(torch.cat([e_hat, h.detach()])).chunk(2)
            with frozen(self.recovery, self.discriminator):
                x_hat = self.r(h_hat)
                on_h_hat, on_e_hat = self.d(h_hat, e_hat)
            adversarial = as_real(on_h_hat) + self.gamma * as_real(on_e_hat)
            supervised, moments = self.supervised_loss(h.detach(), next_h), moment_gap(x_hat, x)
            loss = adversarial + self.supervised_weight * supervised.sqrt() + self.moment_weight * moments
            descend(generator, loss + self.step_weight * step_gap(x_hat, x) if self.step_weight else loss)

            with frozen(self.supervisor):
                next_h = self.s(h)
            reconstruction = self.reconstruction_loss(x, h)
            descend(joint_autoencoder, reconstruction + 0.1 * self.supervised_loss(h, next_h))
            return {
                "generator": adversarial,
                "supervised": supervised,
                "moments": moments,
                "reconstruction": reconstruction,
            }

        def train_discriminator(x: Tensor) -> Losses:
            with torch.no_grad():
                h, e_hat = self.e(x), self.g(len(x))
                h_hat = self.s(e_hat)
            on_h, on_h_hat, on_e_hat = self.d(h, h_hat, e_hat)
            loss = as_real(on_h) + as_fake(on_h_hat) + self.gamma * as_fake(on_e_hat)
            descend(discriminator, loss, only_if=loss > self.discriminator_threshold)
            return {"discriminator": loss}

        draw = self.batches(train, self.batch_size)
        joint = [
            Update(train_generator_then_autoencoder, draw, times=self.generator_steps),
            Update(train_discriminator, draw),
        ]
        first, second, third = self.schedule
        return [
            Phase("autoencoder", first, [Update(train_autoencoder, draw)], [autoencoder]),
            Phase("supervisor", second, [Update(train_supervisor, draw)], [supervisor]),
            Phase("joint", third, joint, [generator, joint_autoencoder, discriminator], self.monitor, self.average),
        ]
