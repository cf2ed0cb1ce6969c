"""RCGAN: Esteban, Hyland and Rätsch, "Real-valued (Medical) Time Series Generation with Recurrent Conditional GANs",
2017.

Departures: the discriminator takes one step for each of the generator's, as in the authors' settings for sines, where
their code's default is five. The cells and their first weights are torch's, where theirs are TensorFlow's, with heads
drawn from a truncated normal. The schedule counts iterations, not epochs. The tanh onto [−1, 1] is written as a sigmoid
onto [0, 1].
"""

from typing import Literal, override

from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Phase
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.descent import adam, adam_or_sgd
from stgan_bench.nn.labelling import Kind
from stgan_bench.nn.recurrent import Recurrent, plain
from stgan_bench.nn.stepwise import GAP_CELLS, Cell
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(GANSettings, Rates):
    cell: Cell
    hidden: PositiveInt
    noise: PositiveInt
    sequence_noise: NonNegativeInt
    discriminator_steps: PositiveInt
    discriminator_optimizer: Literal["sgd", "adam"]
    conditioning: Kind = "cgan"


class RCGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=settings.cell in GAP_CELLS)
        s, labels = settings, self.labelling
        self.generator = Recurrent(
            plain(s.cell), s.noise + s.sequence_noise + labels.classes, s.hidden, 1, spec.features
        )
        self.discriminator = Recurrent(s.cell, spec.features + labels.read, s.hidden, 1, 1 + labels.named)

    @override
    def fake(self, labels: Tensor) -> Tensor:
        z = self.noise(labels, self.settings.noise, self.settings.sequence_noise)
        return self.squash(2 * self.generator(self.labelling.attach(z, labels)))  # σ(2a) = (tanh a + 1) / 2

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator = adam(self.generator, lr=s.generator_lr, betas=s.betas)
        discriminator = adam_or_sgd(s.discriminator_optimizer, self.discriminator, s.discriminator_lr, s.betas)
        game = Game(s, self.discriminator, discriminator, self.labelling)
        updates = self.usual_updates(train, game, self.discriminator, generator, s.discriminator_steps)
        return [s.phase("joint", updates, generator, discriminator)]
