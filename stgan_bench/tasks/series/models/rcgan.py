"""RCGAN: Esteban, Hyland and Rätsch, "Real-valued (Medical) Time Series Generation with Recurrent
Conditional GANs", 2017.

Departures: the cells are torch's, and the schedule counts iterations instead of epochs. The generator's
tanh onto [−1, 1] is written as a sigmoid onto [0, 1], which the discriminator centres again.
"""

from typing import Literal

import torch
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.losses import as_fake, as_real
from stgan_bench.nn.recurrent import Cell, Recurrent
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class RCGAN(SeriesModel):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        cell: Cell,
        hidden: PositiveInt,
        noise: PositiveInt,
        sequence_noise: NonNegativeInt,
        batch_size: PositiveInt,
        iterations: NonNegativeInt,
        discriminator_steps: PositiveInt,
        generator_lr: PositiveFloat,
        discriminator_optimizer: Literal["sgd", "adam"],
        discriminator_lr: PositiveFloat,
        betas: tuple[Fraction, Fraction],
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling)
        self.noise, self.sequence_noise = noise, sequence_noise
        self.batch_size, self.iterations, self.discriminator_steps = (
            batch_size,
            iterations,
            discriminator_steps,
        )
        self.generator_lr, self.discriminator_lr, self.betas = generator_lr, discriminator_lr, betas
        self.discriminator_optimizer, self.average = discriminator_optimizer, average
        self.monitor = Monitor(validate_every) if validate_every else None

        self.generator = Recurrent(cell, noise + sequence_noise, hidden, 1, spec.features)
        self.discriminator = Recurrent(cell, spec.features, hidden, 1, 1)

    def generate(self, n: int) -> Tensor:
        per_step = torch.randn(n, self.window, self.noise, device=self.device)
        per_sequence = torch.randn(n, 1, self.sequence_noise, device=self.device)
        z = torch.cat([per_step, per_sequence.expand(-1, self.window, -1)], 2)
        return self.squash(2 * self.generator(z))  # σ(2a) = (tanh a + 1) / 2

    def phases(self, train: Windows) -> list[Phase]:
        generator = adam(self.generator, lr=self.generator_lr, betas=self.betas)
        discriminator = (
            adam(self.discriminator, lr=self.discriminator_lr, betas=self.betas)
            if self.discriminator_optimizer == "adam"
            else torch.optim.SGD(self.discriminator.parameters(), self.discriminator_lr, fused=True)
        )

        def train_discriminator(x: Tensor) -> Losses:
            with torch.no_grad():
                fake = self.generate(len(x))
            on_real, on_fake = self.discriminator(self.centre(torch.cat([x, fake]))).chunk(2)
            loss = as_real(on_real) + as_fake(on_fake)
            descend(discriminator, loss)
            return {"discriminator": loss}

        def train_generator(x: Tensor) -> Losses:
            with frozen(self.discriminator):
                loss = as_real(self.discriminator(self.centre(self.generate(len(x)))))
            descend(generator, loss)
            return {"generator": loss}

        draw = self.batches(train, self.batch_size)
        updates = [Update(train_discriminator, draw, self.discriminator_steps), Update(train_generator, draw)]
        return [Phase("joint", self.iterations, updates, [generator, discriminator], self.monitor, self.average)]
