"""Emphasis along time: a fixed, invertible filter on each feature alone. Windows are (B, T, D).

A slow feature moves by a hundredth of its range in a step, so a network that sees its levels cannot see its steps.

- `innovations` keeps the first value, and then (xₜ − ρxₜ₋₁) / √(1 − ρ²), where ρ is the feature's lag-one correlation.
- `whitening` keeps the window's mean, and multiplies the rest by the inverse root of its covariance along time.

Both leave a rough feature nearly as it is. Filtered values have heavy tails, since a sensor mostly stands still and
sometimes jumps, and a network that starts from Gaussian noise learns that slowly. So they can be turned into normal
scores.
"""

from collections.abc import Callable, Iterable
from typing import Literal, override

import torch
from torch import Tensor, nn

from stgan_bench.nn.gaps import bridged
from stgan_bench.nn.scaling import Scaler

type Filter = Literal["innovations", "whitening"]
MAX_VALUES = 2**24  # in the matrices of all features
SLOWEST = 0.9999  # the largest ρ


class Emphasis(nn.Module):
    mean: Tensor
    deviation: Tensor
    persistence: Tensor  # ρ
    mixing: Tensor  # (D, D): a root of the innovations' correlations
    there: Tensor  # (D, T, T)
    back: Tensor

    def __init__(self, kind: Filter, window: int, features: int, gain: float, floor: float, scores: bool) -> None:
        """Of `whitening`: `gain` is the deviation that it gives the rest, and it stretches by at most
        gain / `floor`."""
        super().__init__()
        self.kind, self.window, self.gain, self.floor = kind, window, gain, floor
        for name in ("mean", "deviation", "persistence"):
            self.register_buffer(name, torch.zeros(features))
        self.register_buffer("mixing", torch.eye(features))
        for name in ("there", "back"):
            self.register_buffer(name, torch.zeros(features, window, window))
        # One scaler for the first step, which may hold the level, and one for the others.
        self.first, self.rest = (Scaler("quantile_normal", features) if scores else None for _ in range(2))

    def fit(self, rows: Tensor, chunks: Callable[[], Iterable[Tensor]], static: Tensor) -> None:
        """The `static` features pass as they are."""
        self.mean.copy_(rows.nanmean(0))
        self.deviation.copy_((rows - self.mean).square().nanmean(0).sqrt().clamp_min(1e-3))
        self._fit_steps(map(self._standard, chunks()))
        if self.kind == "innovations":
            self.back.copy_(self._recursion())
            self.there.copy_(torch.linalg.inv(self._recursion()))
        else:
            self._fit_whitening(chunks)
        self.there[static] = self.back[static] = torch.eye(self.window, device=rows.device)

    def _fit_whitening(self, chunks: Callable[[], Iterable[Tensor]]) -> None:
        count, products = 0, self.there.double().zero_()
        for x in map(self._whole, chunks()):
            rest = (x - x.mean(1, keepdim=True)).permute(2, 0, 1).double()
            count, products = count + len(x), products + rest.mT @ rest
        level = torch.full_like(
            products[:1], 1 / self.window
        )  # its one eigenvector is the mean, which gets a gain of 1
        variances, axes = torch.linalg.eigh(products / count + self.gain**2 * level)
        spread = variances.clamp_min(self.floor**2).sqrt()[:, None] / self.gain
        self.there.copy_(axes / spread @ axes.mT)
        self.back.copy_(axes * spread @ axes.mT)

    def _fit_steps(self, windows: Iterable[Tensor]) -> None:
        """From the pairs of neighbouring values that are both observed."""
        pairs, products = torch.zeros_like(self.mixing).double(), torch.zeros_like(self.mixing).double()
        for x in windows:
            steps = x.diff(dim=1).flatten(0, 1).double()
            seen, steps = (~steps.isnan()).double(), steps.nan_to_num()
            pairs, products = pairs + seen.T @ seen, products + steps.T @ steps
        covariance = products / pairs.clamp_min(1)
        self.persistence.copy_((1 - covariance.diagonal() / 2).clamp(0, SLOWEST))
        size = covariance.diagonal().sqrt().clamp_min(1e-9)
        variances, axes = torch.linalg.eigh((covariance / size / size[:, None]).fill_diagonal_(1))
        self.mixing.copy_(axes * variances.clamp_min(0).sqrt() @ axes.T)

    def _recursion(self) -> Tensor:
        """(D, T, T): from innovations of unit variance to an AR(1) series of unit variance."""
        steps, rho = torch.arange(self.window, device=self.mean.device), self.persistence.double()[:, None, None]
        return (rho ** (steps[:, None] - steps).clamp_min(0)).tril() * torch.where(steps > 0, (1 - rho**2).sqrt(), 1)

    def _standard(self, x: Tensor) -> Tensor:
        return (x - self.mean) / self.deviation

    def _whole(self, x: Tensor) -> Tensor:
        """Standardised, with each gap filled by a draw from the AR(1) series, given the values on either side.

        Straight lines would make every step next to a gap look smaller than it is.
        """
        x = self._standard(x)
        if not x.isnan().any():
            return x
        prior = _along_time(self._recursion().float(), torch.randn_like(x) @ self.mixing)
        return torch.where(x.isnan(), prior + bridged(x - prior, self.persistence), x)

    def filtered(self, x: Tensor) -> Tensor:
        """A gap stays a gap. An innovation needs the value before it too."""
        missing = x.isnan()
        if self.kind == "innovations":
            missing[:, 1:] |= x[:, :-1].isnan()
            return _along_time(self.there, self._standard(x).nan_to_num()).masked_fill(missing, torch.nan)
        return _along_time(self.there, self._whole(x)).masked_fill(missing, torch.nan)

    @override
    def forward(self, x: Tensor) -> Tensor:
        u = self.filtered(x)
        return (
            torch.cat([self.first(u[:, :1].double()), self.rest(u[:, 1:].double())], 1)
            if self.first and self.rest
            else u
        )

    def settled_by(self, known: Tensor) -> Tensor:
        """The emphasised values that follow from the known ones alone."""
        partly = known.isnan().any(1, keepdim=True) & (self.kind == "whitening")
        return self(known).masked_fill(partly, torch.nan)

    def inverse(self, emphasised: Tensor) -> Tensor:
        if self.first and self.rest:
            emphasised = torch.cat(
                [self.first.inverse(emphasised[:, :1]), self.rest.inverse(emphasised[:, 1:])], 1
            ).float()
        return self.mean + self.deviation * _along_time(self.back, emphasised)

    def inverse_at(self, times: Tensor, between: Tensor, emphasised: Tensor) -> Tensor:
        """The filter knows only the steps. A value between two leaves their straight line as its
        emphasised one does."""

        def line(x: Tensor) -> Tensor:
            return x[:, times.floor().long()].lerp(x[:, times.ceil().long()], times.frac()[:, None])

        step_size = self.deviation / self.there[:, self.window // 2, self.window // 2]
        return line(self.inverse(emphasised)) + step_size * (between - line(emphasised))


def _along_time(matrices: Tensor, x: Tensor) -> Tensor:
    return (matrices @ x.permute(2, 1, 0).contiguous()).permute(2, 1, 0).contiguous()
