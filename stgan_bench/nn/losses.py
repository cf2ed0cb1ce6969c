"""Losses that several GANs share."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor


def as_real(logits: Tensor) -> Tensor:
    """BCE(logits, 1)."""
    return F.softplus(-logits).mean()


def as_fake(logits: Tensor) -> Tensor:
    """BCE(logits, 0)."""
    return F.softplus(logits).mean()


def moment_gap(fake: Tensor, real: Tensor, correction: int = 0) -> Tensor:
    """Mean absolute difference of the means, plus that of the deviations, both taken over axis 0.

    Where `real` has a gap, `fake` is left out too.
    """
    observed = (~real.isnan()).to(real.dtype)
    count = observed.sum(0)

    def moments(x: Tensor) -> tuple[Tensor, Tensor]:
        mean = (x * observed).sum(0) / count.clamp_min(1)
        variance = ((x - mean).square() * observed).sum(0) / (count - correction).clamp_min(1)
        return mean, (variance + 1e-6).sqrt()

    (fake_mean, fake_deviation), (real_mean, real_deviation) = moments(fake), moments(real.nan_to_num())
    return (fake_mean - real_mean).abs().mean() + (fake_deviation - real_deviation).abs().mean()


def input_gradient(critic: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """‖∇ critic(x)‖² for each row of x, differentiable in the critic's weights."""
    x = x.detach().requires_grad_()
    return torch.autograd.grad(critic(x).sum(), x, create_graph=True)[0].square().flatten(1).sum(1)
