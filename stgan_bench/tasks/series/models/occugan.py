"""OccuGAN, inspired by Chen and Jiang's model of building occupancy (2018), as Gao et al.'s survey describes it.

Two dense networks play over a whole day at once. The survey gives no sizes, so these are ours. Samples become counts
where the data has counts, as any model's do.
"""

from typing import override

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.mlp import mlp
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(GANSettings, Rates):
    noise: PositiveInt
    width: PositiveInt
    steps_apart: bool


class OccuGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        if not spec.whole_days:
            raise UserError("occugan needs whole days: data=robod, or your own dated data with data.whole_days=true.")
        super().__init__(spec, settings)
        s, labels, values = settings, self.labelling, spec.window * spec.features
        self.generator = mlp(s.noise + labels.classes, s.width, s.width, values)
        self.discriminator = nn.Sequential(
            nn.Flatten(), mlp(values + spec.window * labels.read, s.width, s.width, 1 + labels.named)
        )

    @override
    def fake(self, labels: Tensor) -> Tensor:
        z = self.labelling.attach(torch.randn(len(labels), self.settings.noise, device=self.device), labels)
        return self.squash(self.generator(z)).view(len(labels), self.window, self.features)

    @override
    def scaled(self, train: Windows) -> Windows:
        """With `steps_apart`, each time of day is shuffled among the days: the mean day stays, and whole days go."""
        days = super().scaled(train)
        if not self.settings.steps_apart:
            return days
        order = torch.rand(len(days), self.window, 1, device=self.device).argsort(0)
        return days.apart(days[:].take_along_dim(order, 0))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator, discriminator = s.adams(self.generator, self.discriminator)
        game = Game(s, self.discriminator, discriminator, self.labelling)
        return [
            s.phase(
                "joint", self.usual_updates(train, game, self.discriminator, generator, 1), generator, discriminator
            )
        ]
