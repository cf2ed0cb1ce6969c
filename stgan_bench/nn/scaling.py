"""The one scaler: fitted on the training data, kept with the weights, and undone on output."""

from typing import Literal, override

import torch
from torch import Tensor, nn

type Kind = Literal["minmax", "standard", "quantile_uniform", "quantile_normal", "log", "sqrt"]
QUANTILES = 1000


class Scaler(nn.Module):
    """A piecewise-linear map through each feature's knots, which land on evenly spaced levels in [0, 1].

    Two knots make it affine; `log` and `sqrt` compress first, and then standardise. With `one_unit`, all features are
    divided by the same number, so that a squared error weighs them as RMSE does. Knots are float64, so that a large
    offset costs no precision.
    """

    knots: Tensor  # (D, K)

    def __init__(self, kind: Kind, *shape: int, one_unit: bool = False) -> None:
        super().__init__()
        self.kind, self.shape, self.one_unit = kind, torch.Size(shape), one_unit
        self.bounded = kind in ("minmax", "quantile_uniform")  # onto [0, 1]
        count = QUANTILES if kind.startswith("quantile") else 2
        self.register_buffer("knots", torch.zeros(self.shape.numel(), count, dtype=torch.float64))

    def fit(self, examples: Tensor) -> None:
        rows = self._compressed(examples).reshape(-1, len(self.knots))
        if self.kind == "minmax":
            ends = torch.stack([rows.nan_to_num(torch.inf).amin(0), rows.nan_to_num(-torch.inf).amax(0)], 1)
            self.knots.copy_(torch.stack(ends.aminmax()) if self.one_unit else ends)
        elif self.kind.startswith("quantile"):
            levels = torch.linspace(0, 1, QUANTILES, dtype=rows.dtype, device=rows.device)
            self.knots.copy_(torch.stack([column.nanquantile(levels) for column in rows.T]))
        else:
            mean = rows.nanmean(0)
            variance = (rows - mean).square().nanmean(None if self.one_unit else 0)
            self.knots.copy_(torch.stack([mean.double(), mean.double() + variance.sqrt()], 1))

    def widen(self) -> None:
        """Gives a constant feature the unit 1, for a forecaster: it may yet begin to move."""
        self.knots[:, 1] += self.knots[:, 1] == self.knots[:, 0]

    def _compressed(self, x: Tensor) -> Tensor:
        return x.log1p() if self.kind == "log" else x.sqrt() if self.kind == "sqrt" else x

    def _affine(self, like: Tensor) -> tuple[Tensor, Tensor]:
        low, high = self.knots.T.reshape(2, *self.shape)
        return low.to(like.dtype), (high - low).to(like.dtype)

    @override
    def forward(self, x: Tensor) -> Tensor:
        """(..., *shape) in real units to float32. A gap stays a gap, and a constant feature lands on 1/2."""
        if self.knots.shape[1] == 2:
            low, unit = self._affine(x)
            return ((self._compressed(x) - low) / unit.where(unit > 0, 1) + (unit == 0) / 2).float()
        values = x.reshape(-1, len(self.knots)).T.contiguous()
        below, up_to = (torch.searchsorted(self.knots, values, right=right) for right in (False, True))
        segment = (below - 1).clamp(0, QUANTILES - 2)
        low, high = self.knots.gather(1, segment), self.knots.gather(1, segment + 1)
        position = segment + (values - low) / (high - low).where(high > low, 1.0)
        # A value that several knots share takes the middle of their levels.
        level = torch.where(up_to - below > 1, (below + up_to - 1) / 2, position) / (QUANTILES - 1)
        level = level.masked_fill(values.isnan(), torch.nan)
        if self.kind == "quantile_normal":
            level = torch.special.ndtri(level.clamp(0.5 / QUANTILES, 1 - 0.5 / QUANTILES))
        return level.T.reshape(x.shape).float().contiguous()

    def inverse(self, scaled: Tensor) -> Tensor:
        """In float64."""
        scaled = scaled.double()
        if self.knots.shape[1] == 2:
            low, unit = self._affine(scaled)
            x = low + unit * scaled
            return x.expm1() if self.kind == "log" else x.relu().square() if self.kind == "sqrt" else x
        level = scaled.reshape(-1, len(self.knots)).T
        position = (torch.special.ndtr(level) if self.kind == "quantile_normal" else level) * (QUANTILES - 1)
        segment = position.nan_to_num().clamp(0, QUANTILES - 2).long()
        values = self.knots.gather(1, segment).lerp(self.knots.gather(1, segment + 1), position - segment)
        return values.T.reshape(scaled.shape)
