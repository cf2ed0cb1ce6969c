"""Losses that several models share."""

from collections.abc import Callable

import torch
from torch import Tensor

from stgan_bench.errors import UserError
from stgan_bench.nn.recurrent import UNDER_PENALTY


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
    outer = UNDER_PENALTY.set(True)
    try:
        one = x.new_ones((), requires_grad=True)  # so that a layer with no second derivative leaves a mark
        (gradient,) = torch.autograd.grad(critic(x).sum(), x, one, create_graph=True)
    finally:
        UNDER_PENALTY.reset(outer)
    _require_derivative(gradient)
    return gradient.square().flatten(1).sum(1)


def _require_derivative(gradient: Tensor) -> None:
    """A layer that is `once_differentiable` cuts the graph with no error, and the penalty would teach nothing."""
    seen: set[object] = set()
    pending = [gradient.grad_fn]
    while pending:
        node = pending.pop()
        if node is None or node.name() == "torch::autograd::Error":
            raise UserError("A gradient penalty needs a second derivative, which a layer of this discriminator lacks.")
        below = {below for below, _ in node.next_functions if below} - seen
        seen |= below
        pending += below


def kl_to_normal(mean: Tensor, log_variance: Tensor) -> Tensor:
    """From N(mean, variance) to N(0, 1), for each entry."""
    return (mean.square() + log_variance.exp() - log_variance - 1) / 2


def drawn(mean: Tensor, log_variance: Tensor) -> Tensor:
    """From N(mean, variance), differentiably."""
    return mean + (log_variance / 2).exp() * torch.randn_like(mean)
