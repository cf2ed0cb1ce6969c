"""RCGAN: Esteban, Hyland and Rätsch, "Real-valued (Medical) Time Series Generation with Recurrent
Conditional GANs", 2017.

Where the data has labels, both networks read the label at every step. Departures: the cells are torch's, and the
schedule counts iterations instead of epochs. The generator's tanh onto [−1, 1] is written as a sigmoid onto [0, 1],
which the discriminator centres again.
"""

from functools import partial
from typing import Literal, override

import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import with_gaps_of
from stgan_bench.nn.losses import as_fake, as_real
from stgan_bench.nn.recurrent import Recurrent, plain
from stgan_bench.nn.stepwise import GAP_CELLS, Cell
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import Conditions, Labelled, SeriesSpec, Windows


class RCGAN(SeriesModel):
    conditions = ("labels",)

    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        cell: Cell,
        hidden: PositiveInt,
        noise: PositiveInt,
        sequence_noise: NonNegativeInt,
        instance_noise: NonNegativeFloat,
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
        super().__init__(spec, scaling, takes_gaps=cell in GAP_CELLS)
        self.noise, self.sequence_noise, self.instance_noise = noise, sequence_noise, instance_noise
        self.batch_size, self.iterations, self.discriminator_steps = batch_size, iterations, discriminator_steps
        self.generator_lr, self.discriminator_lr, self.betas = generator_lr, discriminator_lr, betas
        self.discriminator_optimizer, self.average = discriminator_optimizer, average
        self.monitor = Monitor(validate_every) if validate_every else None

        self.classes = len(spec.labels)
        self.generator = Recurrent(plain(cell), noise + sequence_noise + self.classes, hidden, 1, spec.features)
        self.discriminator = Recurrent(cell, spec.features + self.classes, hidden, 1, 1)

    def _with_label(self, x: Tensor, label: Tensor | None) -> Tensor:
        if label is None:
            return x
        one_hot = label[:, None, None] == torch.arange(self.classes, device=self.device)
        return torch.cat([x, one_hot.expand(-1, self.window, -1)], 2)

    @override
    def generate(self, n: int, label: Tensor | None = None) -> Tensor:
        per_step = torch.randn(n, self.window, self.noise, device=self.device)
        per_sequence = torch.randn(n, 1, self.sequence_noise, device=self.device)
        z = torch.cat([per_step, per_sequence.expand(-1, self.window, -1)], 2)
        return self.squash(2 * self.generator(self._with_label(z, label)))  # σ(2a) = (tanh a + 1) / 2

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        return self.scaler.inverse(self.generate(n, context.labels if context else None))

    def fake_like(self, real: Labelled) -> Tensor:
        return with_gaps_of(real.x, self.generate(len(real.x), real.label))

    def judge(self, x: Tensor, label: Tensor) -> Tensor:
        x = self.centre(x)
        if self.instance_noise:
            x = x + self.instance_noise * torch.randn_like(x)
        return self.discriminator(self._with_label(x, label))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator = adam(self.generator, lr=self.generator_lr, betas=self.betas)
        discriminator = (
            adam(self.discriminator, lr=self.discriminator_lr, betas=self.betas)
            if self.discriminator_optimizer == "adam"
            else torch.optim.SGD(self.discriminator.parameters(), self.discriminator_lr, fused=True)
        )

        def train_discriminator(real: Labelled) -> Losses:
            with torch.no_grad():
                fake = self.fake_like(real)
            on_real, on_fake = self.judge(torch.cat([real.x, fake]), real.label.repeat(2)).chunk(2)
            loss = as_real(on_real) + as_fake(on_fake)
            descend(discriminator, loss)
            return {"discriminator": loss}

        def train_generator(real: Labelled) -> Losses:
            with frozen(self.discriminator):
                loss = as_real(self.judge(self.fake_like(real), real.label))
            descend(generator, loss)
            return {"generator": loss}

        draw = partial(self.scaled(train).draw_labelled, self.batch_size)
        updates = [Update(train_discriminator, draw, self.discriminator_steps), Update(train_generator, draw)]
        return [Phase("joint", self.iterations, updates, [generator, discriminator], self.monitor, self.average)]
