"""Grid-GAN: Zhang, Kuppannagari, Kannan and Prasanna, "Generative Adversarial Network for Synthetic Time Series Data
Generation in Smart Grids", 2018.

The generator reads a day's month and weekday, and the discriminator names both. Departures: a day may have any number
of steps, and real labels are not smoothed. With `daily_scaling` the authors give each sample the mean and deviation of
a real day. Here they are drawn from a Gaussian for the sample's month, and no value is clipped.
"""

from dataclasses import dataclass, replace
from typing import override

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.labelling import Labelling
from stgan_bench.nn.mlp import LEAKY
from stgan_bench.tasks.series.dates import months, weekdays
from stgan_bench.tasks.series.models.dcgan import Downsampler, Upsampler
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows

MONTHS, WEEKDAYS, EMBEDDED = 12, 7, 64
FLAT = 1e-3  # the deviation of a day on which nothing changes


class Settings(GANSettings, Rates):
    noise: PositiveInt
    width: PositiveInt
    conditional: bool
    daily_scaling: bool
    batch_norm: bool


def kinds_of_day(times: Tensor) -> Tensor:
    """7 × month + weekday."""
    seconds = times.cpu().numpy()
    return torch.as_tensor(WEEKDAYS * months(seconds) + weekdays(seconds), device=times.device)


@dataclass(frozen=True)
class Dating(Labelling):
    """The discriminator has a head for the month, and one for the weekday."""

    @override
    def error(self, outputs: Tensor, labels: Tensor) -> Tensor:
        (month, weekday), kinds = (
            outputs[:, 1:].split([MONTHS, WEEKDAYS], 1),
            labels.repeat(len(outputs) // len(labels)),
        )
        return F.cross_entropy(month, kinds // WEEKDAYS) + F.cross_entropy(weekday, kinds % WEEKDAYS)


class DailyScale(nn.Module):
    """A day's mean and log deviation in each feature: a Gaussian with a mean for each month."""

    means: Tensor
    root: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("means", torch.zeros(MONTHS, 2 * features))
        self.register_buffer("root", torch.zeros(2 * features, 2 * features))

    def fit(self, days: Tensor, month: Tensor) -> None:
        scales, of_month = torch.cat([days.mean(1), (days.std(1) + FLAT).log()], 1), F.one_hot(month, MONTHS).float()
        self.means.copy_((of_month.T @ scales + scales.mean(0)) / (of_month.sum(0)[:, None] + 1))
        variances, axes = torch.linalg.eigh((scales - self.means[month]).T.cov())
        self.root.copy_(axes * variances.relu().sqrt() @ axes.T)

    def remove(self, days: Tensor) -> Tensor:
        return (days - days.mean(1, keepdim=True)) / (days.std(1, keepdim=True) + FLAT)

    def draw_for(self, shapes: Tensor, month: Tensor) -> Tensor:
        mean, log_deviation = (self.means[month] + torch.randn_like(self.means[month]) @ self.root)[:, None].chunk(2, 2)
        return mean + log_deviation.exp() * shapes


class GridGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        if not (spec.whole_days and spec.dates):
            raise UserError("gridgan needs whole days: data=ausgrid, or your own dated data with data.whole_days=true.")
        super().__init__(spec, settings)
        s, widths = settings, [settings.width * 2**depth for depth in range(3)]
        self.labelling = Dating("acgan", MONTHS + WEEKDAYS) if s.conditional else Labelling()
        self.can = replace(self.can, calendar=s.conditional)
        self.daily = DailyScale(spec.features) if s.daily_scaling else None
        self.bounded &= not self.daily
        self.dates = spec.dates
        self.generator = nn.ModuleDict(
            {
                "month": nn.Embedding(MONTHS, EMBEDDED),
                "weekday": nn.Embedding(WEEKDAYS, EMBEDDED),
                "day": Upsampler(s.noise + 2 * EMBEDDED, widths[::-1], spec.window, spec.features, LEAKY),
            }
        )
        for name in ("month", "weekday"):  # so that one which the data lacks stands for an average one
            nn.init.zeros_(self.generator[name].get_parameter("weight"))
        self.discriminator = Downsampler(spec.features, widths, spec.window, 1 + self.labelling.named, s.batch_norm)

    def _kinds(self, train: Windows) -> Tensor:
        assert train.times is not None
        return kinds_of_day(train.times[train.starts]) * self.settings.conditional

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        if self.daily:
            days = super().scaled(train)
            self.daily.fit(days[:], self._kinds(days) // WEEKDAYS)

    @override
    def scaled(self, train: Windows) -> Windows:
        days = super().scaled(train)
        days = days.apart(self.daily.remove(days[:])) if self.daily else days
        return replace(days, labels=self._kinds(days))

    @override
    def fake(self, labels: Tensor) -> Tensor:
        z, g = torch.randn(len(labels), self.settings.noise, device=self.device), self.generator
        return self.squash(g["day"](torch.cat([z, g["month"](labels // WEEKDAYS), g["weekday"](labels % WEEKDAYS)], 1)))

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        starts = torch.as_tensor(self.dates.draw(n)) if context is None or context.starts is None else context.starts
        kinds = kinds_of_day(starts).to(self.device) * self.settings.conditional
        days = self.fake(kinds)
        return self.in_real_units(self.daily.draw_for(days, kinds // WEEKDAYS) if self.daily else days)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator, discriminator = s.adams(self.generator, self.discriminator)
        game = Game(s, self.discriminator, discriminator, self.labelling, batching="apart")
        return [
            s.phase(
                "joint", self.usual_updates(train, game, self.discriminator, generator, 1), generator, discriminator
            )
        ]
