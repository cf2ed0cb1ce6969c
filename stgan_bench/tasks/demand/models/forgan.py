"""ForGAN: Koochali, Schichtel, Dengel and Ahmed, "Probabilistic Forecasting of Sensory Data with Generative Adversarial
Networks", 2019. A conditional GAN of one series' next value.

StockGAN (Zhou, Pan, Hu, Tang and Zhao, 2018) is known from a description, and is a setting of it: no noise, a
convolutional discriminator, and losses on the error and on the direction.

Departures: one model serves all places; further steps feed the samples back, from the state that the generator has
reached; the loss does not saturate; and the weights are chosen by the CRPS, where a histogram ignores the history.
"""

from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Adversary, Game
from stgan_bench.nn.descent import adam, descend, rmsprop
from stgan_bench.nn.recurrent import GRU
from stgan_bench.tasks.demand.models.base import PlaceModel, Reading
from stgan_bench.tasks.demand.places import MAX_PLACES
from stgan_bench.tasks.demand.timeline import History, Spec, Timeline


class Settings(Reading, Adversary):
    hidden: PositiveInt
    noise: NonNegativeInt
    discriminator: Literal["recurrent", "convolutional"]
    discriminator_hidden: PositiveInt
    discriminator_steps: PositiveInt
    from_last: bool
    optimizer: Literal["rmsprop", "adam"]


class StockSettings(Settings):
    has_other_losses = True

    error_weight: NonNegativeFloat
    direction_weight: NonNegativeFloat
    adversarial_weight: NonNegativeFloat


class ForGAN(PlaceModel[Settings]):
    step_sizes: Tensor

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings, MAX_PLACES)
        s, inputs, width = settings, 1 + settings.from_last, settings.discriminator_hidden
        self.reader, size = GRU(inputs, s.hidden, 1), s.hidden + s.noise
        self.head = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, 1))
        if s.discriminator == "recurrent":
            self.discriminator = nn.ModuleList([GRU(inputs, width, 1), nn.Linear(width, 1)])
        else:
            layers = [
                part
                for size in (inputs, width, width)
                for part in (nn.Conv1d(size, width, 3, padding=1), nn.LeakyReLU(0.2))
            ]
            self.discriminator = nn.ModuleList([nn.Sequential(*layers), nn.Linear(width * (self.history + 1), 1)])
        self.register_buffer("step_sizes", torch.ones(spec.places))

    @override
    def prepare(self, train: Timeline) -> None:
        super().prepare(train)
        if self.settings.from_last:
            self.step_sizes.copy_(self.scaler(train.frames.flatten(1)).diff(dim=0).std(0) + 1e-3)

    def shown(self, x: Tensor, unit: Tensor) -> Tensor:
        """Series (B, T) as the networks read them: their values, and with `from_last` their steps too."""
        if not self.settings.from_last:
            return x[..., None]
        return torch.stack([x, x.diff(prepend=x[:, :1]) / unit], 2).asinh()

    def following(self, h: Tensor, last: Tensor, unit: Tensor) -> Tensor:
        value = self.head(torch.cat([h, torch.randn(len(h), self.settings.noise, device=self.device)], 1))
        return last + unit * value.sinh() if self.settings.from_last else value

    def judge(self, shown: Tensor) -> Tensor:
        body, head = self.discriminator
        return head(body(shown)[0][:, -1] if isinstance(body, GRU) else body(shown.mT).flatten(1))

    def other_losses(self, change: Tensor, true_change: Tensor, adversarial: Tensor) -> Tensor:
        return adversarial

    @override
    def sample(self, n: int, context: History) -> Tensor:
        x, n_drawn = self.recent(context)[0].mT, n if self.settings.noise else 1
        unit, x = self.step_sizes.repeat(len(x))[:, None], x.flatten(0, 1)
        h, values = self.reader(self.shown(x, unit))[0][:, -1].repeat(n_drawn, 1), [x[:, -1:].repeat(n_drawn, 1)]
        unit = unit.repeat(n_drawn, 1)
        for step in range(self.spec.horizon):
            if step:
                h = torch.gru_cell(self.shown(torch.cat(values[-2:], 1), unit)[:, -1], h, *self.reader.all_weights[0])
            values.append(self.following(h, values[-1], unit))
        draws = torch.cat(values[1:], 1).view(n_drawn, len(context.slot), self.spec.places, -1).mT
        return self.in_real_units(draws.expand(n, -1, -1, -1))

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        s, forecaster = self.settings, nn.ModuleList([self.reader, self.head])
        generator, discriminator = (
            adam(network, lr=s.lr, betas=(0.5, 0.99)) if s.optimizer == "adam" else rmsprop(network, s.lr, 0, False)
            for network in (forecaster, self.discriminator)
        )
        game, series = Game(s, self.discriminator, discriminator), self.scaler(train.frames.flatten(1))
        starts, steps = train.starts(range(self.history, 0, -1)), torch.arange(-self.history, 1, device=self.device)
        scored = torch.as_tensor(self.spec.scored, device=self.device)
        observed = (~train.truth.flatten(1)[starts[:, None], scored].isnan()).flatten().nonzero()[:, 0]

        def draw() -> Tensor:
            """(B, history + 2): windows of single places, each with its next value and the size of its steps."""
            chosen = observed[torch.randint(len(observed), (s.batch_size, 1), device=self.device)]
            place = scored[chosen % len(scored)]
            return torch.cat([series[starts[chosen // len(scored)] + steps, place], self.step_sizes[place]], 1)

        def continued(batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            real, past, unit = batch[:, :-1], batch[:, :-2], batch[:, -1:]
            value = self.following(self.reader(self.shown(past, unit))[0][:, -1], past[:, -1:], unit)
            return real, torch.cat([past, value], 1), unit

        def train_discriminator(batch: Tensor) -> Losses:
            with torch.no_grad():
                real, fake, unit = continued(batch)
            return game.train_discriminator(self.judge, self.shown(real, unit), self.shown(fake, unit))

        def train_generator(batch: Tensor) -> Losses:
            real, fake, unit = continued(batch)
            adversarial = game.generator_loss(self.judge, self.shown(real, unit), self.shown(fake, unit))
            loss = self.other_losses(fake[:, -2:].diff() / unit, real[:, -2:].diff() / unit, adversarial)
            descend(generator, loss)
            return {"generator": loss}

        updates = [Update(train_discriminator, draw, s.discriminator_steps), Update(train_generator, draw)]
        return [s.phase("joint", updates, generator, discriminator)]


class StockGAN(ForGAN):
    settings: StockSettings

    def __init__(self, spec: Spec, settings: StockSettings) -> None:
        super().__init__(spec, settings)

    @override
    def other_losses(self, change: Tensor, true_change: Tensor, adversarial: Tensor) -> Tensor:
        s, direction = self.settings, F.softplus(-change * true_change.sign()).mean()
        return (
            s.adversarial_weight * adversarial
            + s.error_weight * F.mse_loss(change, true_change)
            + s.direction_weight * direction
        )
