"""This benchmark's own diffusion model: a denoiser that corrects the Gaussian of the flattened windows, sampled
along its probability flow. The noise levels and the sampler's spacing follow Karras et al., 2022.

Gaps are crossed by straight lines in the input, and left out of the loss.
"""

import math
from itertools import batched, pairwise
from typing import override

import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import descend
from stgan_bench.nn.fast.products import Linear, product
from stgan_bench.nn.gaps import interpolated, observed_mean
from stgan_bench.tasks.series.models.base import OnAGaussian
from stgan_bench.tasks.series.models.mixer import Mixer
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows

LARGEST_SIGMA, SMALLEST_SIGMA, SPACING = 30.0, 0.003, 7
FREQUENCIES, WARM_UP, CACHED_STEPS = 8, 0.1, 1536


class Denoiser(OnAGaussian):
    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        width: PositiveInt,
        blocks: PositiveInt,
        log_sigma: tuple[float, PositiveFloat],
        batch_size: PositiveInt,
        iterations: NonNegativeInt,
        lr: PositiveFloat,
        weight_decay: NonNegativeFloat,
        sampling_steps: PositiveInt,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=True)
        self.log_sigma, self.batch_size, self.iterations, self.lr = log_sigma, batch_size, iterations, lr
        self.weight_decay, self.sampling_steps, self.average = weight_decay, sampling_steps, average
        self.monitor = Monitor(validate_every) if validate_every else None
        self.network = Mixer(spec.window, 2 * spec.features, width, blocks, spec.features, norm=True).silenced()
        self.level = nn.Sequential(Linear(2 * FREQUENCIES, width), nn.SiLU(), Linear(width, width))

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
        sigmas = (torch.linspace(first, last, self.sampling_steps + 1) ** SPACING).tolist()
        y = self.noise(n) * (self.gaussian.deviations.square() + LARGEST_SIGMA**2).sqrt()
        earlier: tuple[Tensor, float] | None = None
        for sigma, lower in pairwise(sigmas):
            estimate, step = self.denoise(y, y.new_full((1, 1), sigma))[0], math.log(sigma / lower)
            slope = 0 if earlier is None else (estimate - earlier[0]) / earlier[1]
            y, earlier = y.lerp(estimate + slope * step / 2, 1 - lower / sigma), (estimate, step)
        return self.denoise(y, y.new_full((1, 1), SMALLEST_SIGMA))[0] @ self.gaussian.axes.T + self.gaussian.mean

    @override
    def generate(self, n: int) -> Tensor:
        size = n if self.device.type == "cuda" else max(CACHED_STEPS // self.window, 1)
        return torch.cat([self._flow(len(part)) for part in batched(range(n), size, strict=False)]).view(
            n, self.window, -1
        )

    @override
    def phases(self, train: Windows) -> list[Phase]:
        rate = torch.tensor(self.lr, device=self.device)
        optimizer = torch.optim.AdamW(self.parameters(), rate, (0.9, 0.99), weight_decay=self.weight_decay, fused=True)

        def fit(x: Tensor) -> Losses:
            progress = (self.iteration + 1) / (self.iterations + 1)  # one cycle: up in a line, then down a cosine
            cycle = (progress / WARM_UP).clamp(max=1) * (1 + (math.pi * progress).cos()) / 2
            optimizer.param_groups[0]["lr"].copy_(self.lr * cycle)

            whole = interpolated(x, self.gaussian.mean.view(self.window, -1)) if self.gaps else x
            clean = product(whole.flatten(1) - self.gaussian.mean, self.gaussian.axes)
            sigma = (self.log_sigma[0] + self.log_sigma[1] * torch.randn(len(x), 1, device=self.device)).exp()
            estimate, spread = self.denoise(clean + sigma * torch.randn_like(clean), sigma)
            error = (estimate - clean) @ self.gaussian.axes.T if self.gaps else estimate - clean
            loss = observed_mean(error.square() / (spread.mean(1, keepdim=True) + 1e-12), x.flatten(1))
            descend(optimizer, loss, clip=1.0)
            return {"denoising": loss}

        updates = [Update(fit, self.batches(train, self.batch_size))]
        return [Phase("denoising", self.iterations, updates, [optimizer], self.monitor, self.average)]
