"""ehrGAN, inspired by Che et al., "Boosting Deep Learning Risk Prediction with Generative Adversarial Networks for
Electronic Health Records", ICDM 2017, as Gao et al.'s survey describes it.

A variant of a real record is its code with a random part replaced by noise, decoded again. It keeps the record's label,
which training never sees. The sizes are ours, and so is a dense layer between the convolutions and the code.
"""

from dataclasses import replace
from typing import Annotated, override

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Adversary, Game, Rates
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.mlp import LEAKY
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows

WIDTHS = (3, 4, 5)  # of the discriminator's filters


class Settings(Schedule, Scaling, Adversary, Rates):
    has_other_losses = True

    channels: PositiveInt
    code: Annotated[int, Field(ge=2)]
    filters: PositiveInt
    replaced: Annotated[float, Field(ge=0, le=1)]
    adversarial_share: Annotated[float, Field(ge=0, le=1)]


class Discriminator(nn.Module):
    def __init__(self, features: int, filters: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(features, filters, width, padding=2) for width in WIDTHS)
        self.head = nn.Linear(len(WIDTHS) * filters, 1)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return self.head(torch.cat([each(x.mT).relu().mean(2) for each in self.filters], 1))


class EHRGAN(SeriesModel):
    holds_real_records = True
    rows: Tensor  # the training windows, scaled
    starts: Tensor
    labels: Tensor

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.settings, self.can = settings, replace(self.can, labels=spec.labels, varies=True)
        width, shortest = settings.channels, -(-spec.window // 4)
        self.encoder = nn.Sequential(
            *(nn.Conv1d(spec.features, width, 3, 2, 1), LEAKY(), nn.Conv1d(width, width, 3, 2, 1), LEAKY()),
            *(nn.Flatten(), nn.Linear(width * shortest, settings.code)),
            nn.BatchNorm1d(settings.code, affine=False),  # so that noise can stand in for any part of it
        )
        self.decoder = nn.Sequential(
            *(nn.Linear(settings.code, width * shortest), nn.Unflatten(1, (width, shortest)), LEAKY()),
            *(nn.ConvTranspose1d(width, width, 4, 2, 1), LEAKY(), nn.ConvTranspose1d(width, spec.features, 4, 2, 1)),
        )
        self.discriminator = Discriminator(spec.features, settings.filters)
        for name in ("rows", "starts", "labels"):
            self.register_buffer(name, torch.empty(0))

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        self.rows, self.starts, self.labels = self.levels(train).rows, train.starts, train.labels

    def decoded(self, code: Tensor) -> Tensor:
        return self.squash(self.decoder(code)[..., : self.window].mT)

    def disturbed(self, code: Tensor) -> Tensor:
        return torch.where(torch.rand_like(code) < self.settings.replaced, torch.randn_like(code), code)

    def variants(self, originals: Tensor) -> Tensor:
        x = Windows(self.rows, self.starts, self.window, self.labels)[originals]
        return self.decoded(self.disturbed(self.encoder((self.emphasis(x) if self.emphasis else x).mT)))

    @override
    def generate(self, n: int) -> Tensor:
        return self.variants(torch.randint(len(self.starts), (n,), device=self.device))

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        if context and context.originals is not None:
            return self.in_real_units(self.variants(context.originals))
        if not context or context.labels is None:
            return self.in_real_units(self.generate(n))
        known, order = self.labels.sort(stable=True)
        first, end = (torch.searchsorted(known, context.labels, right=right) for right in (False, True))
        if (first == end).any():
            raise UserError("A label that was asked for has no training window to vary.")
        return self.in_real_units(
            self.variants(order[first + ((end - first) * torch.rand(n, device=self.device)).long()])
        )

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator = adam(self.encoder, self.decoder, lr=s.generator_lr, betas=s.betas)
        discriminator = adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas)
        game = Game(s, self.discriminator, discriminator)

        def train_both(x: Tensor) -> Losses:
            code = self.encoder(x.mT)
            rebuilt, variant = self.decoded(torch.cat([code, self.disturbed(code)])).chunk(2)
            real, fake = self.centre(x), self.centre(variant)
            losses = game.train_discriminator(self.discriminator, real, fake)
            fooling, error = game.generator_loss(self.discriminator, None, fake), (rebuilt - x).square().mean()
            descend(generator, s.adversarial_share * fooling + (1 - s.adversarial_share) * error)
            return losses | {"generator": fooling, "reconstruction": error}

        return [s.phase("joint", [Update(train_both, self.batches(train, s.batch_size))], generator, discriminator)]
