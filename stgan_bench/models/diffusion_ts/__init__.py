"""Diffusion-TS: Yuan and Qiao, "Diffusion-TS: Interpretable Diffusion for General Time Series Generation", ICLR 2024.

Departures from the authors' code: one batch of twice the size stands for their two, and the weights are averaged at
every update, over the last 1,100 to 2,000 of them, where theirs spans 2,000. Filling works at the level
that a step reaches, where theirs uses the one that it left. Following a draft is ours.
"""

import math
from itertools import pairwise
from typing import Annotated, Literal

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Schedule
from stgan_bench.models.diffusion_ts.network import Transformer
from stgan_bench.nn.descent import descend, one_cycle

LOWEST_RATE, WARM_UP = 1e-5, 500
DRAFT_LEVEL = 0.4  # the share of the levels through which a draft goes


class Settings(Schedule):
    width: Annotated[int, Field(gt=0, multiple_of=4)]
    encoder_blocks: PositiveInt
    decoder_blocks: PositiveInt
    levels: Annotated[int, Field(ge=2)]
    sampling_steps: PositiveInt | None
    lr: PositiveFloat
    lr_schedule: Literal["plateau", "cosine"]
    patience: PositiveInt


class Diffusion(nn.Module):
    beta: Tensor
    kept: Tensor  # ᾱ
    plateau: Tensor  # the best loss, the updates since, and the rate's share that is left

    def __init__(self, window: int, features: int, settings: Settings, bounded: bool) -> None:
        """`bounded` data lies in [−1, 1]."""
        super().__init__()
        self.shape, self.settings, self.bounded = (window, features), settings, bounded
        self.network = Transformer(window, features, settings.width, settings.encoder_blocks, settings.decoder_blocks)
        cosine = (
            (torch.linspace(0, 1, settings.levels + 1, dtype=torch.float64) + 0.008) / 1.008 * math.pi / 2
        ).cos() ** 2
        beta = (1 - cosine[1:] / cosine[:-1]).clamp(max=0.999)
        self.register_buffer("beta", beta.float(), persistent=False)
        self.register_buffer("kept", (1 - beta).cumprod(0).float(), persistent=False)
        self.register_buffer("plateau", torch.tensor([1e30, 0, 1]))

    def weight(self, k: Tensor) -> Tensor:
        return ((1 - self.beta[k]) * (1 - self.kept[k])).sqrt() / (100 * self.beta[k])

    def loss(self, x: Tensor) -> Tensor:
        """The absolute error of the clean window, and of its spectrum."""
        k = torch.randint(self.settings.levels, (len(x),), device=x.device)
        kept, steps = self.kept[k, None, None], x.shape[1]
        error = self.network(kept.sqrt() * x + (1 - kept).sqrt() * torch.randn_like(x), k) - x
        spectrum = torch.view_as_real(torch.fft.fft(error, dim=1, norm="forward")).abs().sum(3)
        return (self.weight(k) * (error.abs() + steps**0.5 / 5 * spectrum).mean((1, 2))).mean()

    def optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.beta.new_tensor(self.settings.lr), (0.9, 0.96), fused=True)

    def step(self, optimizer: torch.optim.Optimizer, x: Tensor, iteration: Tensor) -> Tensor:
        s, loss = self.settings, self.loss(x)
        if s.lr_schedule == "cosine":
            one_cycle(optimizer, s.lr, (iteration + 1) / (s.iterations + 1))
        else:  # after a warm-up, it halves whenever the loss has not fallen by a tenth for so long
            best, stale, share = self.plateau
            better = (loss.detach() < 0.9 * best) & (iteration >= WARM_UP)
            stale = (stale + (iteration >= WARM_UP)) * ~better
            halves = stale > s.patience
            self.plateau.copy_(torch.stack([loss.detach().where(better, best), stale * ~halves, share / (1 + halves)]))
            optimizer.param_groups[0]["lr"].copy_(
                (s.lr * share * (iteration / WARM_UP).clamp(max=1)).clamp_min(LOWEST_RATE)
            )
        descend(optimizer, loss, clip=1.0)
        return loss

    def fill(self, known: Tensor, draft: Tensor | None = None) -> Tensor:
        """Windows that have the known values, (B, T, D) with NaN for the others.

        Ancestral steps through every level, or deterministic ones (DDIM) through `sampling_steps` of them.
        """
        s, x, is_guided = self.settings, torch.randn_like(known), not known.isnan().all()
        count = min(s.sampling_steps or s.levels, s.levels)
        levels = torch.linspace(s.levels - 1, -1, count + 1).round().long().tolist()
        if draft is not None:  # unbounded data has the noise's own variance, so the draft serves as its own noise
            levels = [k for k in levels if k <= DRAFT_LEVEL * s.levels or k == levels[-2]]
            x = self._noised(draft, levels[0]) if self.bounded else draft
        for k, lower in pairwise(levels):
            clean = self.network(x, x.new_full((1,), k))
            clean = clean.clamp(-1, 1) if self.bounded else clean
            if lower >= 0:
                now, then = self.kept[k], self.kept[lower]
                fresh = self.beta[k] * (1 - then) / (1 - now) * (count == s.levels)  # the posterior's variance
                noise = (x - now.sqrt() * clean) / (1 - now).sqrt()
                x = (
                    then.sqrt() * clean
                    + (1 - then - fresh).clamp_min(0).sqrt() * noise
                    + fresh.sqrt() * torch.randn_like(x)
                )
                if is_guided:
                    x = self._refined(x, lower, known).where(known.isnan(), self._noised(known, lower))
        return clean.where(known.isnan(), known)

    def _noised(self, x: Tensor, k: int) -> Tensor:
        return self.kept[k].sqrt() * x + (1 - self.kept[k]).sqrt() * torch.randn_like(x)

    @torch.enable_grad()
    def _refined(self, step: Tensor, k: int, known: Tensor) -> Tensor:
        """Moves by the gradient's sign, so that the clean window that it implies has the known values."""
        share, x, count = k / self.settings.levels, step, (~known.isnan()).sum((1, 2)).clamp_min(1)
        moves = [0.05] * 3 if share > 0.9 else [0.025] * 2 if share > 0.75 else [0.0125] * (share >= 0.05)
        for size in moves:
            x = x.detach().requires_grad_()
            misses = (self.network(x, x.new_full((1,), k)) - known.nan_to_num()) * ~known.isnan()
            loss = (misses.square().sum((1, 2)) / count).sum() + 0.01 * (x - step).square().sum()
            x = x - size * torch.autograd.grad(loss, x)[0].sign()
        return x.detach()
