"""Diffusion-TS on series. The model itself is in `stgan_bench.models.diffusion_ts`."""

from typing import override

from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.models import diffusion_ts
from stgan_bench.tasks.series.models.any_length import AnyLength, Filling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(diffusion_ts.Settings, AnyLength):
    pass


class DiffusionTS(Filling):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.settings, self.diffusion = (
            settings,
            diffusion_ts.Diffusion(spec.window, spec.features, settings, self.bounded),
        )

    @override
    def fill(self, known: Tensor, starts: Tensor, *draft: Tensor) -> Tensor:
        x = self.diffusion.fill(self.centre(known), self.centre(draft[0]) if draft else None)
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
