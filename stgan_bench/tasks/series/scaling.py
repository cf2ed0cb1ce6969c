"""Per-feature scaling: fitted on the training rows, kept with the weights, undone on output."""

from typing import Literal, override

import torch
from torch import Tensor, nn

type Scaling = Literal["minmax", "standard", "quantile_uniform", "quantile_normal"]
QUANTILES = 1000


class Scaler(nn.Module):
    """A piecewise-linear map through each feature's knots, which land on evenly spaced levels in [0, 1].

    Two knots make it affine. Real units are float64, so that a large offset costs no precision.
    """

    knots: Tensor  # (D, K)

    def __init__(self, scaling: Scaling, features: int) -> None:
        super().__init__()
        self.scaling = scaling
        self.bounded = scaling in ("minmax", "quantile_uniform")  # onto [0, 1]
        count = QUANTILES if scaling.startswith("quantile") else 2
        self.register_buffer("knots", torch.zeros(features, count, dtype=torch.float64))

    def fit(self, rows: Tensor) -> None:
        if self.scaling == "standard":
            mean = rows.nanmean(0)
            self.knots.copy_(torch.stack([mean, mean + (rows - mean).square().nanmean(0).sqrt()], 1))
        else:
            levels = torch.linspace(0, 1, self.knots.shape[1], dtype=rows.dtype, device=rows.device)
            self.knots.copy_(torch.stack([column.nanquantile(levels) for column in rows.T]))

    @override
    def forward(self, x: Tensor) -> Tensor:
        """(..., D) in real units to float32. A gap stays a gap."""
        values = x.flatten(0, -2).T.contiguous()
        segments = self.knots.shape[1] - 1
        below = torch.searchsorted(self.knots, values)
        up_to = torch.searchsorted(self.knots, values, right=True)
        segment = (below - 1).clamp(0, segments - 1)
        low, high = self.knots.gather(1, segment), self.knots.gather(1, segment + 1)
        position = segment + (values - low) / (high - low).where(high > low, 1.0)
        # A value that several knots share takes the middle of their levels.
        level = torch.where(up_to - below > 1, (below + up_to - 1) / 2, position) / segments
        level = level.masked_fill(values.isnan(), torch.nan)
        if self.scaling == "quantile_normal":
            level = torch.special.ndtri(level.clamp(0.5 / QUANTILES, 1 - 0.5 / QUANTILES))
        return level.T.reshape(x.shape).float().contiguous()

    def inverse(self, scaled: Tensor) -> Tensor:
        level = scaled.flatten(0, -2).T.double()
        if self.scaling == "quantile_normal":
            level = torch.special.ndtr(level)
        segments = self.knots.shape[1] - 1
        position = level * segments
        segment = position.nan_to_num().clamp(0, segments - 1).long()
        values = self.knots.gather(1, segment).lerp(self.knots.gather(1, segment + 1), position - segment)
        return values.T.reshape(scaled.shape)
