"""TimeVAE: Desai, Freeman, Wang and Beaver, "TimeVAE: A Variational Auto-Encoder for Multivariate Time Series
Generation", 2021.

As in the released configuration, the decoder has a level and a remainder, with no trend or season. Departures: each
feature has one scale for all steps; and the schedule counts iterations at one rate, where the code halves the rate and
stops as the training loss stalls.
"""

from itertools import pairwise
from typing import Annotated, override

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.products import Linear
from stgan_bench.nn.losses import drawn, kl_to_normal
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.models.output_noise import OutputNoise
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(Schedule, Scaling):
    filters: Annotated[list[PositiveInt], Field(min_length=1)]
    latent: PositiveInt
    reconstruction_weight: PositiveFloat
    output_noise: bool
    lr: PositiveFloat


class TimeVAE(SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.settings, features, latent = settings, spec.features, settings.latent
        widths, length, self.encoder = [features, *settings.filters], spec.window, nn.Sequential()
        for sizes in pairwise(widths):  # padded as Keras does
            self.encoder.extend([nn.ConstantPad1d((length % 2, 1), 0), nn.Conv1d(*sizes, 3, stride=2), nn.ReLU()])
            length = -(-length // 2)
        self.encoder.extend([nn.Flatten(), Linear(widths[-1] * length, 2 * latent)])

        self.level = nn.Sequential(Linear(latent, features), nn.ReLU(), Linear(features, features))
        self.remainder = nn.Sequential(Linear(latent, widths[-1] * length), nn.ReLU(), nn.Unflatten(1, (-1, length)))
        for sizes in pairwise(widths[::-1]):
            self.remainder.extend([nn.ConvTranspose1d(*sizes, 3, stride=2), nn.ConstantPad1d((0, -1), 0), nn.ReLU()])
        self.remainder.extend(
            [nn.Flatten(), Linear(features * length * 2 ** len(settings.filters), spec.window * features)]
        )
        for weight in self.parameters():
            (nn.init.xavier_uniform_ if weight.ndim > 1 else nn.init.zeros_)(weight)
        self.noisy = OutputNoise(spec.window, features, settings.output_noise)

    def decode(self, z: Tensor) -> Tensor:
        return self.level(z)[:, None] + self.remainder(z).view(len(z), self.window, -1)

    @override
    def generate(self, n: int) -> Tensor:
        return self.noisy(self.decode(torch.randn(n, self.settings.latent, device=self.device)))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, optimizer = self.settings, adam(self, lr=self.settings.lr)

        def fit(x: Tensor) -> Losses:
            mean, log_variance = self.encoder(x.mT).chunk(2, 1)
            errors = self.decode(drawn(mean, log_variance)) - x
            self.noisy.follow(errors)
            reconstruction = (errors.square().sum() + errors.mean(2).square().sum()) / len(x)
            kl = kl_to_normal(mean, log_variance).sum() / len(x)
            descend(optimizer, s.reconstruction_weight * reconstruction + kl)
            return {"reconstruction": reconstruction, "kl": kl}

        return [s.phase("fit", [Update(fit, self.batches(train, s.batch_size))], optimizer)]
