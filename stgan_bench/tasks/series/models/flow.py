"""This benchmark's own diffusion model: a denoiser that corrects the Gaussian of the flattened windows, sampled
along its probability flow. The noise levels and the sampler's spacing follow Karras et al., 2022.

Gaps are crossed by straight lines in the input, and left out of the loss.
"""

import math
from itertools import pairwise
from typing import override

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.descent import descend, one_cycle
from stgan_bench.nn.fast.products import Linear, product
from stgan_bench.nn.gaps import interpolated, observed_mean
from stgan_bench.nn.gaussian import Gaussian
from stgan_bench.nn.mixer import Mixer
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows

LARGEST_SIGMA, SMALLEST_SIGMA, SPACING = 30.0, 0.003, 7
FREQUENCIES = 8


class Settings(Schedule, Scaling):
    width: PositiveInt
    blocks: PositiveInt
    log_sigma: tuple[float, PositiveFloat]
    lr: PositiveFloat
    weight_decay: NonNegativeFloat
    sampling_steps: PositiveInt


class Denoiser(SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=True)
        self.settings, width, blocks = settings, settings.width, settings.blocks
        self.gaussian = Gaussian(spec.window * spec.features)
        self.network = Mixer(spec.window, 2 * spec.features, width, blocks, spec.features, norm=True).silenced()
        self.level = nn.Sequential(Linear(2 * FREQUENCIES, width), nn.SiLU(), Linear(width, width))

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        self.fit_gaussian(self.gaussian, train)

    def denoise(self, y: Tensor, sigma: Tensor) -> tuple[Tensor, Tensor]:
        """E[x | y] for y = x + σ·noise, and the variances of the Gaussian's own posterior.

        y and the estimate are centred, and in the Gaussian's axes, where that posterior is diagonal.
        """
        variance, axes = self.gaussian.deviations.square(), self.gaussian.axes
        total = variance + sigma.square()
        mean, spread = y * variance / total, variance * sigma.square() / total
        angles = sigma.log() * torch.arange(1, FREQUENCIES + 1, device=self.device) / 4
        seen = product(torch.cat([mean, y * total.rsqrt()]), axes.T).chunk(2)
        correction = self.network(*seen, condition=self.level(torch.cat([angles.sin(), angles.cos()], 1)))
        return mean + spread.sqrt() * product(correction.flatten(1), axes), spread

    def _flow(self, n: int) -> Tensor:
        """Second-order multistep (DPM-Solver++ 2M): one pass of the network for each step."""
        first, last = (sigma ** (1 / SPACING) for sigma in (LARGEST_SIGMA, SMALLEST_SIGMA))
        sigmas = (torch.linspace(first, last, self.settings.sampling_steps + 1) ** SPACING).tolist()
        y = (
            torch.randn(n, self.window * self.features, device=self.device)
            * (self.gaussian.deviations.square() + LARGEST_SIGMA**2).sqrt()
        )
        earlier: tuple[Tensor, float] | None = None
        for sigma, lower in pairwise(sigmas):
            estimate, step = self.denoise(y, y.new_full((1, 1), sigma))[0], math.log(sigma / lower)
            slope = 0 if earlier is None else (estimate - earlier[0]) / earlier[1]
            y, earlier = y.lerp(estimate + slope * step / 2, 1 - lower / sigma), (estimate, step)
        return self.denoise(y, y.new_full((1, 1), SMALLEST_SIGMA))[0] @ self.gaussian.axes.T + self.gaussian.mean

    @override
    def generate(self, n: int) -> Tensor:
        return torch.cat([self._flow(size) for size in self.cached_sizes(n)]).view(n, self.window, -1)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        rate = torch.tensor(self.settings.lr, device=self.device)
        optimizer = torch.optim.AdamW(
            self.parameters(), rate, (0.9, 0.99), weight_decay=self.settings.weight_decay, fused=True
        )

        def fit(x: Tensor) -> Losses:
            one_cycle(optimizer, self.settings.lr, (self.iteration + 1) / (self.settings.iterations + 1))
            whole = interpolated(x, self.gaussian.mean.view(self.window, -1)) if self.gaps else x
            clean = product(whole.flatten(1) - self.gaussian.mean, self.gaussian.axes)
            sigma = (
                self.settings.log_sigma[0] + self.settings.log_sigma[1] * torch.randn(len(x), 1, device=self.device)
            ).exp()
            estimate, spread = self.denoise(clean + sigma * torch.randn_like(clean), sigma)
            error = (estimate - clean) @ self.gaussian.axes.T if self.gaps else estimate - clean
            loss = observed_mean(error.square() / (spread.mean(1, keepdim=True) + 1e-12), x.flatten(1))
            descend(optimizer, loss, clip=1.0)
            return {"denoising": loss}

        return [
            self.settings.phase("denoising", [Update(fit, self.batches(train, self.settings.batch_size))], optimizer)
        ]
