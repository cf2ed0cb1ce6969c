"""Diffusion-TS on series. The model itself is in `stgan_bench.models.diffusion_ts`."""

from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.models import diffusion_ts
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(diffusion_ts.Settings, Scaling):
    pass


class DiffusionTS(SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.settings, self.diffusion = (
            settings,
            diffusion_ts.Diffusion(spec.window, spec.features, settings, self.bounded),
        )

    @override
    def generate(self, n: int) -> Tensor:
        x = torch.cat([self.diffusion.draw(size) for size in self.cached_sizes(n)])
        return (x + 1) / 2 if self.bounded else x

    @override
    def phases(self, train: Windows) -> list[Phase]:
        optimizer = self.diffusion.optimizer()

        def denoise(x: Tensor) -> Losses:
            return {"denoising": self.diffusion.step(optimizer, self.centre(x), self.iteration)}

        return [
            self.settings.phase(
                "denoising", [Update(denoise, self.batches(train, self.settings.batch_size))], optimizer
            )
        ]
