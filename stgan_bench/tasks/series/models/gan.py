"""What the series GANs share: labels, gaps in fakes, and the usual pair of updates."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Schedule, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Adversary, Game, Judge
from stgan_bench.nn.descent import descend
from stgan_bench.nn.gaps import with_gaps_of
from stgan_bench.nn.labelling import Conditioning, Labelling
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import Conditions, Labelled, SeriesSpec, Windows


class GANSettings(Schedule, Scaling, Adversary, Conditioning):
    pass


class SeriesGAN[Settings: GANSettings](SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings, takes_gaps: bool = False) -> None:
        super().__init__(spec, settings, takes_gaps)
        self.settings, kind = settings, settings.conditioning
        if (kind == "acgan" and not spec.labels) or (kind != "none" and settings.objective == "none"):
            raise UserError(f"model.conditioning={kind} needs a discriminator, and data with labels (data.label=).")
        names = tuple(map(str, range(settings.codes))) if kind == "infogan" else spec.labels * (kind != "none")
        self.can = replace(self.can, labels=names, invents_labels=kind == "infogan")
        self.labelling = Labelling(kind, len(names))

    @abstractmethod
    def fake(self, labels: Tensor) -> Tensor:
        """A scaled window for each label. Without conditioning, the labels only count them."""

    def any_labels(self, n: int) -> Tensor:
        none = torch.zeros(n, dtype=torch.long, device=self.device)
        return torch.randint_like(none, self.labelling.classes) if self.labelling.classes else none

    @override
    def generate(self, n: int) -> Tensor:
        return self.fake(self.any_labels(n))

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        return self.in_real_units(
            self.generate(n) if context is None or context.labels is None else self.fake(context.labels)
        )

    def noise(
        self, labels: Tensor, per_step: int, per_sequence: int, draw: Callable[..., Tensor] = torch.randn
    ) -> Tensor:
        """(n, T, per_step + per_sequence), of which the second part stays the same along a sequence."""
        fresh, lasting = (
            draw(len(labels), *shape, device=self.device) for shape in ((self.window, per_step), (1, per_sequence))
        )
        return torch.cat([fresh, lasting.expand(-1, self.window, -1)], 2)

    @torch.no_grad()
    def start_as_noise(self, generator: nn.Module, head: nn.Module) -> None:
        """First weights under which fakes vary as much as emphasised data does.

        From the usual ones they are nearly constant, and a discriminator takes very long to widen them in every
        direction.
        """
        for name, weight in generator.named_parameters():
            if "bias" in name:
                weight.zero_()
            elif weight.ndim > 1 and "_hh" not in name:
                nn.init.kaiming_normal_(weight)
        for _ in range(3):  # a generator may read its own output
            head.get_parameter("weight").div_(self.generate(256).square().mean().sqrt())

    def labelled_batches(self, train: Windows) -> Callable[[], Labelled]:
        """Scaled batches, with the labels that their fakes are to have."""
        scaled = self.scaled(train)

        def draw() -> Labelled:
            x, labels = scaled.draw_labelled(self.settings.batch_size)
            return Labelled(x, self.labelling.for_fakes(labels))

        return draw

    def shown(self, x: Tensor, real: Labelled) -> Tensor:
        """A real or a fake batch as the discriminator reads it: centred, and with the real one's gaps."""
        return self.centre(with_gaps_of(real.x, x) if self.gaps else x)

    def pair(self, real: Labelled) -> tuple[Tensor, Tensor]:
        return self.centre(real.x), self.shown(self.fake(real.label), real)

    def usual_updates(
        self, train: Windows, game: Game, judge: Judge, generator: torch.optim.Optimizer, steps: int
    ) -> list[Update]:
        return alternating(self.labelled_batches(train), self.pair, game, judge, generator, steps)


def alternating(
    draw: Callable[[], Labelled],
    pair: Callable[[Labelled], tuple[Tensor, Tensor]],
    game: Game,
    judge: Judge,
    generator: torch.optim.Optimizer,
    steps: int,
    extra: Callable[[Labelled, Tensor], Losses] = lambda real, fake: {},
) -> list[Update]:
    """So many steps of the discriminator, and then one of the generator, each on a batch of its own.

    `pair` gives a real and a fake batch as the discriminator reads them, and `extra` the generator's further losses.
    """

    def train_discriminator(batch: Labelled) -> Losses:
        with torch.no_grad():
            real, fake = pair(batch)
        return game.train_discriminator(judge, real, fake, labels=batch.label)

    def train_generator(batch: Labelled) -> Losses:
        real, fake = pair(batch)
        loss, others = game.generator_loss(judge, real, fake, labels=batch.label), extra(batch, fake)
        descend(generator, sum(others.values(), loss))
        return {"generator": loss, **others}

    return [Update(train_discriminator, draw, steps), Update(train_generator, draw)]
