"""MixerGAN, this benchmark's own: a GAN that corrects the Gaussian of the flattened windows.

Its loss is relativistic, with squared-gradient penalties on real and on generated data.
"""

from typing import override

import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.losses import as_real, input_gradient
from stgan_bench.tasks.series.models.base import OnAGaussian
from stgan_bench.tasks.series.models.mixer import Mixer
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class MixerGAN(OnAGaussian):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        width: PositiveInt,
        generator_blocks: PositiveInt,
        discriminator_blocks: PositiveInt,
        whitening_floor: PositiveFloat,
        batch_size: PositiveInt,
        iterations: NonNegativeInt,
        generator_lr: PositiveFloat,
        discriminator_lr: PositiveFloat,
        penalty_weight: NonNegativeFloat,
        penalty_every: PositiveInt,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling)
        self.batch_size, self.iterations, self.rates = batch_size, iterations, (generator_lr, discriminator_lr)
        self.penalty_weight, self.penalty_every, self.average = penalty_weight, penalty_every, average
        self.whitening_floor = whitening_floor
        self.monitor = Monitor(validate_every) if validate_every else None
        self.generator = Mixer(spec.window, spec.features, width, generator_blocks, spec.features).silenced()
        self.discriminator = Mixer(spec.window, 2 * spec.features, width, discriminator_blocks, 1)

    @override
    def generate(self, n: int) -> Tensor:
        """The network shifts the noise before it is coloured. A term added afterwards would roughen smooth series."""
        z = self.noise(n)
        return self.gaussian.colour(z + self.generator(z).flatten(1)).view(n, self.window, -1)

    def views(self, x: Tensor) -> Tensor:
        """(B, 2, T·D): a window as it is, and whitened.

        Whitened in full, rounding and ties would give real windows away, and teach the generator nothing else.
        """
        centred = x.flatten(1) - self.gaussian.mean
        gains = 1 / self.gaussian.deviations.clamp_min(self.whitening_floor)
        return torch.stack([centred, self.gaussian.along_axes(centred, gains)], 1)

    def judge(self, views: Tensor) -> Tensor:
        return self.discriminator(*views.unbind(1)).mean((1, 2))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator, discriminator = (
            adam(network, lr=lr, betas=(0.0, 0.99))
            for network, lr in zip((self.generator, self.discriminator), self.rates, strict=True)
        )

        def train_both(x: Tensor) -> Losses:
            fake = self.views(self.generate(len(x)))
            on_real, on_fake = self.judge(torch.cat([self.views(x), fake.detach()])).chunk(2)
            loss = as_real(on_real - on_fake)
            descend(discriminator, loss)
            with frozen(self.discriminator):
                adversarial = as_real(self.judge(fake) - on_real.detach())
            descend(generator, adversarial)
            return {"discriminator": loss, "generator": adversarial}

        def penalise(x: Tensor) -> Losses:
            with torch.no_grad():
                both = self.views(torch.cat([x, self.generate(len(x))]))
            penalty = input_gradient(self.judge, both).mean()
            descend(discriminator, self.penalty_every * self.penalty_weight * penalty)
            return {"penalty": penalty}

        draw = self.batches(train, self.batch_size)
        updates = [Update(train_both, draw), Update(penalise, draw, every=self.penalty_every)]
        return [Phase("joint", self.iterations, updates, [generator, discriminator], self.monitor, self.average)]
