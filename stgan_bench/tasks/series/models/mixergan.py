"""MixerGAN, this benchmark's own: a GAN that corrects the Gaussian of the flattened windows.

Its loss is relativistic, with squared-gradient penalties on real and on generated data.
"""

from typing import override

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Choice, Game, Rates
from stgan_bench.nn.descent import descend
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.nn.mixer import Mixer
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows


class Settings(GANSettings, Rates):
    width: PositiveInt
    generator_blocks: PositiveInt
    discriminator_blocks: PositiveInt
    whitening_floor: PositiveFloat
    penalty_every: PositiveInt
    objective: Choice = "relativistic"


class MixerGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, labels, window, features = settings, self.labelling, spec.window, spec.features
        self.gaussian = Gaussian(window * features)
        self.generator = Mixer(window, features + labels.classes, s.width, s.generator_blocks, features).silenced()
        self.discriminator = Mixer(
            window, 2 * features + labels.read, s.width, s.discriminator_blocks, 1 + labels.named
        )

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        self.fit_gaussian(self.gaussian, train)

    @override
    def fake(self, labels: Tensor) -> Tensor:
        """The network shifts the noise before it is coloured. A term added afterwards would roughen smooth series."""
        z = torch.randn(len(labels), self.window, self.features, device=self.device)
        return self.gaussian.colour((z + self.generator(self.labelling.attach(z, labels))).flatten(1)).view_as(z)

    def views(self, x: Tensor) -> Tensor:
        """(B, T, 2D): a window as it is, and whitened, but stretched by at most one over the floor."""
        centred = x.flatten(1) - self.gaussian.mean
        gains = 1 / self.gaussian.deviations.clamp_min(self.settings.whitening_floor)
        return torch.cat([centred.view_as(x), self.gaussian.along_axes(centred, gains).view_as(x)], 2)

    def judge(self, views: Tensor) -> Tensor:
        return self.discriminator(views).mean(1)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator, discriminator = s.adams(self.generator, self.discriminator)
        game = Game(s, self.discriminator, discriminator, self.labelling)

        def train_both(real: Labelled) -> Losses:
            fake = self.views(self.fake(real.label))
            losses = game.train_discriminator(self.judge, self.views(real.x), fake, labels=real.label)
            loss = game.generator_loss(self.judge, None, fake, labels=real.label)
            descend(generator, loss)
            return losses | {"generator": loss}

        def penalise(real: Labelled) -> Losses:
            with torch.no_grad():
                both = self.views(torch.cat([real.x, self.fake(real.label)]))
            penalty = game.squared_slopes(self.judge, both, real.label).mean()
            descend(discriminator, s.penalty_every * s.penalty_weight * penalty)
            return {"penalty": penalty}

        draw = self.labelled_batches(train)
        penalties = [] if s.objective.startswith("wasserstein") else [Update(penalise, draw, every=s.penalty_every)]
        return [s.phase("joint", [Update(train_both, draw), *penalties], generator, discriminator)]
