"""`flow` on series, where it reads the calendar. The model itself is in `stgan_bench.models.flow`."""

from dataclasses import replace
from functools import partial
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.models import flow
from stgan_bench.nn.gaps import interpolated
from stgan_bench.tasks.series.dates import WEEK
from stgan_bench.tasks.series.models.any_length import AnyLength, Filling
from stgan_bench.tasks.series.models.base import FITTED_VALUES
from stgan_bench.tasks.series.windows import Dated, SeriesSpec, Windows

SEASON_BLUR = 2 * WEEK  # in training. With the exact date, it could learn each day by heart


class Settings(flow.Settings, AnyLength):
    pass


class Denoiser(Filling):
    leeway: Tensor  # of real windows around what the draft expects, along the Gaussian's axes

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=True)
        self.settings = settings
        self.flow = flow.Flow(spec.window, spec.features, settings, spec.gaps, spec.dates.size if spec.dates else 0)
        self.register_buffer("leeway", torch.ones(spec.window * spec.features), persistent=bool(self.draft))
        fills = settings.masked > 0
        self.can = replace(self.can, calendar=bool(spec.dates), fills=fills, any_length=self.can.any_length and fills)

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        self.fit_gaussian(self.flow.gaussian, train)
        self.flow.measure_steps(self.scaled(train.at_most(FITTED_VALUES))[:])
        if self.draft:
            few = train.at_most(FITTED_VALUES)
            expected = few.over(
                self.draft.expected(train.rows, train.rows[:, 0] if train.times is None else train.times)
            )
            x, mean = (self.emphasis(y) if self.emphasis else y for y in map(self.scaler, (few[:], expected[:])))
            rest = interpolated(x - mean, x.new_zeros(())).flatten(1)
            self.leeway.copy_(self.flow.gaussian.coordinates(rest).square().mean(0).sqrt())

    def calendar(self, starts: Tensor, blur: float = 0.0) -> list[Tensor]:
        if not self.dates:
            return []
        shift = blur * torch.randn_like(starts)[:, None]
        return [torch.cat(self.dates.cycles(self.dates.times(starts, self.window), shift), 2)]

    @override
    def fill(self, known: Tensor, starts: Tensor, *draft: Tensor) -> Tensor:
        if not draft:
            return self.flow.fill(known, *self.calendar(starts))
        return self.flow.fill(known, *self.calendar(starts), draft=flow.Draft(draft[0], draft[1], self.leeway))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        optimizer, draw = self.flow.optimizer(), partial(self.scaled(train).draw_dated, self.settings.batch_size)

        def denoise(real: Dated) -> Losses:
            return {
                "denoising": self.flow.step(optimizer, real.x, self.iteration, *self.calendar(real.start, SEASON_BLUR))
            }

        return [self.settings.phase("denoising", [Update(denoise, draw)], optimizer)]
