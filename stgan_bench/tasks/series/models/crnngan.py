"""C-RNN-GAN: Mogren, "C-RNN-GAN: Continuous recurrent neural networks with adversarial training", 2016.

Departures from the author's code: a network rests while its loss is below 70% of the other's, as intended there
but not done; the discriminator has no dropout; inputs are centred on zero; feature matching is a mean over the
batch; and the schedule counts iterations instead of epochs.
"""

import math
from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import observed_mse, with_gaps_of
from stgan_bench.nn.recurrent import BothWays
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


def log_loss(logits: Tensor) -> Tensor:
    """−log of the mean over the steps of σ(logits), (B, T, 1)."""
    return math.log(logits.shape[1]) - F.logsigmoid(logits).logsumexp(1).mean()


class CRNNGAN(SeriesModel):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        cell: Cell,
        hidden: PositiveInt,
        layers: PositiveInt,
        dropout: Fraction,
        feature_matching: bool,
        rest_below: Fraction,
        batch_size: PositiveInt,
        pretraining_iterations: NonNegativeInt,
        iterations: NonNegativeInt,
        optimizer: Literal["sgd", "adam"],
        generator_lr: PositiveFloat,
        discriminator_lr: PositiveFloat,
        weight_decay: NonNegativeFloat,
        clip: PositiveFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=cell in GAP_CELLS)
        self.feature_matching, self.rest_below, self.batch_size = feature_matching, rest_below, batch_size
        self.schedule, self.rates = (pretraining_iterations, iterations), (generator_lr, discriminator_lr)
        self.optimizer, self.weight_decay, self.clip, self.average = optimizer, weight_decay, clip, average
        self.monitor = Monitor(validate_every) if validate_every else None
        self.rnn = Stepwise(cell, 2 * spec.features, hidden, layers, dropout)
        self.head = nn.Linear(hidden, spec.features)
        self.reader, self.judge = BothWays(cell, spec.features, hidden, layers), nn.Linear(2 * hidden, 1)

    def unroll(self, n: int, teacher: Tensor | None = None) -> Tensor:
        """Each step reads the output before it, or the teacher's value, and noise. The first reads noise twice."""
        noise = torch.rand(self.window + 1, n, self.features, device=self.device)
        state, previous, values = self.rnn.start(n), noise[-1], []
        for step in range(self.window):
            h, state = self.rnn.step(torch.cat([self.centre(previous), 2 * noise[step] - 1], 1), state)
            values.append(self.head(h))
            previous = values[-1] if teacher is None else teacher[:, step]
        return torch.stack(values, 1)

    @override
    def generate(self, n: int) -> Tensor:
        return self.unroll(n)

    def _optimizer(self, networks: nn.Module, lr: float) -> torch.optim.Optimizer:
        if self.optimizer == "adam":
            return adam(networks, lr=lr, betas=(0.5, 0.99), decay=self.weight_decay)
        return torch.optim.SGD(networks.parameters(), lr, weight_decay=self.weight_decay, fused=True)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        sides = nn.ModuleList([self.rnn, self.head]), nn.ModuleList([self.reader, self.judge])
        generator, discriminator = map(self._optimizer, sides, self.rates, strict=True)

        def pretrain(x: Tensor) -> Losses:
            loss = observed_mse(self.unroll(len(x), teacher=x), x)
            descend(generator, loss, clip=self.clip)
            return {"squared_error": loss}

        def train_both(x: Tensor) -> Losses:
            fake = self.centre(with_gaps_of(x, self.generate(len(x))))
            features = self.reader(torch.cat([self.centre(x), fake.detach()]))
            on_real, on_fake = self.judge(features).chunk(2)
            loss, fooled = log_loss(on_real) + log_loss(-on_fake), log_loss(on_fake).detach()
            descend(discriminator, loss, only_if=loss >= self.rest_below * fooled, clip=self.clip)
            with frozen(sides[1]):
                seen = self.reader(fake)
                if self.feature_matching:
                    adversarial = (seen - self.reader(self.centre(x))).square().sum((1, 2)).mean()
                else:
                    adversarial = log_loss(self.judge(seen))
            descend(generator, adversarial, only_if=fooled >= self.rest_below * loss, clip=self.clip)
            return {"discriminator": loss, "generator": adversarial}

        draw, (first, second) = self.batches(train, self.batch_size), self.schedule
        return [
            Phase("pretraining", first, [Update(pretrain, draw)], [generator]),
            Phase("joint", second, [Update(train_both, draw)], [generator, discriminator], self.monitor, self.average),
        ]
