"""`flow` as a forecaster: it fills a window whose history is known. The model is in `stgan_bench.models.flow`."""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.models import flow
from stgan_bench.nn.gaps import interpolated
from stgan_bench.tasks.demand.models.base import PlaceModel, Reading
from stgan_bench.tasks.demand.timeline import Examples, History, Spec, Timeline

MOST_PLACES, FITTED_VALUES, VALUES_AT_ONCE = 1000, 2**24, 2**18


class Settings(flow.Settings, Reading):
    history: PositiveInt


class Forecaster(PlaceModel[Settings]):
    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings, MOST_PLACES)
        self.flow = flow.Flow(self.history + spec.horizon, spec.places, settings, True, spec.calendar_size)

    def window(self, batch: Examples) -> Tensor:
        return self.scaled(torch.cat([batch.past, batch.target], 1))

    @override
    def prepare(self, train: Timeline) -> None:
        super().prepare(train)
        lags = range(self.history, 0, -1)
        starts = train.starts(lags)
        x = self.window(
            train.examples(lags, 0)(starts[:: len(starts) * len(self.flow.gaussian.mean) // FITTED_VALUES + 1])
        )
        self.flow.gaussian.fit(interpolated(part, x.new_zeros(())).flatten(1) for part in x.split(256))
        self.flow.measure_steps(x)

    def known(self, history: Tensor) -> Tensor:
        return F.pad(history, (0, 0, 0, self.spec.horizon), value=torch.nan)

    @override
    def sample(self, n: int, context: History) -> Tensor:
        x, calendar = self.recent(context)
        size = max(VALUES_AT_ONCE // len(self.flow.gaussian.mean), 1)
        parts = zip(*(part.repeat(n, 1, 1).split(size) for part in (self.known(x), calendar)), strict=True)
        windows = torch.cat([self.flow.fill(*part) for part in parts])
        return self.in_real_units(windows[:, self.history :].unflatten(0, (n, -1)))

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        optimizer = self.flow.optimizer()

        def denoise(batch: Examples) -> Losses:
            x = self.window(batch)
            return {
                "denoising": self.flow.step(
                    optimizer, x, self.iteration, batch.calendar, known=self.known(x[:, : self.history])
                )
            }

        return [self.settings.phase("denoising", [Update(denoise, self.batches(train))], optimizer)]
