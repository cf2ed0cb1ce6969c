"""Losses that several GANs share."""

import torch.nn.functional as F
from torch import Tensor


def as_real(logits: Tensor) -> Tensor:
    """BCE(logits, 1)."""
    return F.softplus(-logits).mean()


def as_fake(logits: Tensor) -> Tensor:
    """BCE(logits, 0)."""
    return F.softplus(logits).mean()


def moment_gap(fake: Tensor, real: Tensor, correction: int = 0) -> Tensor:
    """Mean absolute difference of the means, plus that of the deviations, both taken over axis 0."""

    def moments(x: Tensor) -> tuple[Tensor, Tensor]:
        mean = x.mean(0)
        variance = (x - mean).square().sum(0) / max(len(x) - correction, 1)  # faster than var() on a CPU
        return mean, (variance + 1e-6).sqrt()

    (fake_mean, fake_deviation), (real_mean, real_deviation) = moments(fake), moments(real)
    return (fake_mean - real_mean).abs().mean() + (fake_deviation - real_deviation).abs().mean()
