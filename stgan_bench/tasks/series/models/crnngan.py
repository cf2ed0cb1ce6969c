"""C-RNN-GAN: Mogren, "C-RNN-GAN: Continuous recurrent neural networks with adversarial training", 2016.

Departures from the author's code: a network rests while its loss is below 70% of the other's, as intended there
but not done; the discriminator has no dropout; inputs are centred on zero; feature matching is a mean over the
batch; and the schedule counts iterations instead of epochs.
The weight decay of `paper` is our choice.
"""

from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.descent import adam_or_sgd, descend, frozen
from stgan_bench.nn.gaps import observed_mse
from stgan_bench.nn.recurrent import BothWays
from stgan_bench.nn.settings import Fraction
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows


class Settings(GANSettings, Rates):
    cell: Cell
    hidden: PositiveInt
    layers: PositiveInt
    dropout: Fraction
    feature_matching: bool
    rest_below: Fraction
    pretraining_iterations: NonNegativeInt
    optimizer: Literal["sgd", "adam"]
    weight_decay: NonNegativeFloat
    clip: PositiveFloat
    noisy_start: bool = False


class CRNNGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=settings.cell in GAP_CELLS)
        s, labels = settings, self.labelling
        self.rnn = Stepwise(s.cell, 2 * spec.features + labels.classes, s.hidden, s.layers, s.dropout)
        self.head = nn.Linear(s.hidden, spec.features)
        self.reader = BothWays(s.cell, spec.features + labels.read, s.hidden, s.layers)
        self.judge = nn.Linear(2 * s.hidden, 1 + labels.named)
        if settings.noisy_start:
            self.start_as_noise(nn.ModuleList([self.rnn, self.head]), self.head)

    @override
    def fake(self, labels: Tensor, teacher: Tensor | None = None) -> Tensor:
        """Each step reads the output before it, or the teacher's value, and noise. The first reads noise twice."""
        noise = torch.rand(self.window + 1, len(labels), self.features, device=self.device)
        state, previous, values = self.rnn.start(len(labels)), noise[-1], []
        for step in range(self.window):
            inputs = torch.cat([self.centre(previous), 2 * noise[step] - 1], 1)
            h, state = self.rnn.step(self.labelling.attach(inputs, labels), state)
            values.append(self.head(h))
            previous = values[-1] if teacher is None else teacher[:, step]
        return torch.stack(values, 1)

    def discriminate(self, x: Tensor) -> Tensor:
        """The logit of the mean over the steps of each one's probability."""
        logits = self.judge(self.reader(x))
        return F.logsigmoid(logits).logsumexp(1) - F.logsigmoid(-logits).logsumexp(1)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, judging = self.settings, nn.ModuleList([self.reader, self.judge])
        generator = adam_or_sgd(
            s.optimizer, nn.ModuleList([self.rnn, self.head]), s.generator_lr, s.betas, s.weight_decay
        )
        discriminator = adam_or_sgd(s.optimizer, judging, s.discriminator_lr, s.betas, s.weight_decay)
        game = Game(s, judging, discriminator, self.labelling, clip=s.clip)

        def pretrain(real: Labelled) -> Losses:
            loss = observed_mse(self.fake(real.label, teacher=real.x), real.x)
            descend(generator, loss, clip=s.clip)
            return {"squared_error": loss}

        def feature_gap(x: Tensor, fake: Tensor, labels: Tensor) -> Tensor:
            with frozen(judging):
                ours, theirs = (
                    self.reader(self.labelling.attach(part, labels) if self.labelling.read else part)
                    for part in (fake, x)
                )
            return (ours - theirs).square().sum((1, 2)).mean()

        def train_both(real: Labelled) -> Losses:
            x, fake, generator_steps = self.centre(real.x), self.shown(self.fake(real.label), real), None

            def is_behind(on_real: Tensor, on_fake: Tensor) -> Tensor:
                nonlocal generator_steps
                own, fooled = F.softplus(-on_real).mean() + F.softplus(on_fake).mean(), F.softplus(-on_fake).mean()
                generator_steps = fooled >= s.rest_below * own
                return own >= s.rest_below * fooled

            losses = game.train_discriminator(self.discriminate, x, fake, labels=real.label, rule=is_behind)
            loss = (
                feature_gap(x, fake, real.label)
                if s.feature_matching
                else game.generator_loss(self.discriminate, None, fake, labels=real.label)
            )
            descend(generator, loss, only_if=generator_steps, clip=s.clip)
            return losses | {"generator": loss}

        draw = self.labelled_batches(train)
        return [
            Phase("pretraining", s.pretraining_iterations, [Update(pretrain, draw)], [generator]),
            s.phase("joint", [Update(train_both, draw)], generator, discriminator),
        ]
