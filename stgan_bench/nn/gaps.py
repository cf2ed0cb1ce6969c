"""Sequences with gaps, which are NaN. Tensors are (B, T, D)."""

import torch
from torch import Tensor


def observed_mean(values: Tensor, data: Tensor) -> Tensor:
    """The mean of `values` where `data` is observed."""
    observed = ~data.isnan()
    return (values * observed).sum() / observed.sum().clamp_min(1)


def observed_mse(estimate: Tensor, data: Tensor) -> Tensor:
    return observed_mean((estimate - data.nan_to_num()).square(), data)


def with_gaps_of(data: Tensor, x: Tensor) -> Tensor:
    """Or a discriminator would tell generated sequences by their having none."""
    return x.masked_fill(data.isnan(), torch.nan)


def _neighbours(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The steps, and for each the nearest observed one at or before it and at or after it. Past either end, both
    are the nearest that there is."""
    length = x.shape[1]
    steps, missing = torch.arange(length, device=x.device)[:, None], x.isnan()
    before = torch.where(missing, -1, steps).cummax(1).values
    after = torch.where(missing, length, steps).flip(1).cummin(1).values.flip(1)
    return (
        steps,
        before.where(before >= 0, after).clamp(max=length - 1),
        after.where(after < length, before).clamp(min=0),
    )


def interpolated(x: Tensor, fallback: Tensor) -> Tensor:
    """Straight lines across gaps, and flat past the ends. A feature with no observation takes the fallback."""
    steps, before, after = _neighbours(x)
    lines = x.gather(1, before).lerp(x.gather(1, after), ((steps - before) / (after - before).clamp_min(1)).to(x.dtype))
    return torch.where(lines.isnan(), fallback, lines)


def bridged(x: Tensor, rho: Tensor) -> Tensor:
    """The mean of each gap, given the observed values, if each feature is an AR(1) series with correlation ρ."""
    steps, before, after = _neighbours(x)
    left, right = rho ** (steps - before).abs(), rho ** (after - steps).abs()
    left, right = left * (before <= steps), right * (after > steps)
    known = x.nan_to_num()
    weighed = left * (1 - right**2) * known.gather(1, before) + right * (1 - left**2) * known.gather(1, after)
    return torch.where(x.isnan(), weighed / (1 - (left * right) ** 2).clamp_min(1e-9), x)


def plausibly_filled(rows: Tensor) -> Tensor:
    """(R, D), with each gap drawn from an AR(1) series that is as smooth as its feature, given the values around it."""
    from scipy.signal import lfilter

    mean = rows.nanmean(0)
    deviation = (rows - mean).square().nanmean(0).sqrt().clamp_min(1e-6)
    x = (rows - mean) / deviation
    for feature in x.isnan().any(0).nonzero()[:, 0].tolist():
        column = x[None, :, feature, None]
        rho = (1 - column.diff(dim=1).square().nanmean().nan_to_num(2) / 2).clamp(0, 0.9999)
        noise = torch.randn(len(x)).numpy() * (1 - rho.item() ** 2) ** 0.5
        prior = x.new_tensor(lfilter([1], [1, -rho.item()], noise)).view_as(column)
        column.copy_(prior + bridged(column - prior, rho))
    return torch.where(rows.isnan(), mean + deviation * x, rows)


def spline_filled(x: Tensor) -> Tensor:
    """The natural cubic spline through the observed values, read at every step, for all series at once.

    A missing first or last value takes the nearest observed one, and a feature with none is zero.
    """
    length, x = x.shape[1], x.clone()
    x[:, :: length - 1] = interpolated(x, x.new_zeros(()))[:, :: length - 1]
    steps, before, after = _neighbours(x)
    # Each knot's equation ties its second derivative to those of the knots on either side; other steps pass them on.
    previous, following = before.roll(1, 1), after.roll(-1, 1)
    left, right = (steps - previous).to(x.dtype), (following - steps).to(x.dtype)
    inner = ~x.isnan() & (steps > 0) & (steps < length - 1)
    bend = 6 * ((x.gather(1, following) - x) / right - (x - x.gather(1, previous)) / left)
    ratio = partial = torch.zeros_like(x[:, 0])
    sweep = []
    # Thomas's algorithm.
    for knot, a, c, d in zip(*(part.unbind(1) for part in (inner, left, right, bend)), strict=True):
        pivot = 2 * (a + c) - a * ratio
        ratio, partial = torch.where(knot, c / pivot, ratio), torch.where(knot, (d - a * partial) / pivot, partial)
        sweep.append((knot, ratio, partial))
    second, seconds = torch.zeros_like(ratio), []
    for knot, ratio, partial in reversed(sweep):
        second = torch.where(knot, partial - ratio * second, second)
        seconds.append(second * knot)
    curvature, span = torch.stack(seconds[::-1], 1), (after - before).clamp_min(1).to(x.dtype)
    u = (steps - before) / span
    cubic = (2 - u) * curvature.gather(1, before) + (1 + u) * curvature.gather(1, after)
    return x.gather(1, before).lerp(x.gather(1, after), u) - span**2 * u * (1 - u) * cubic / 6
