"""One optimiser step, without waiting for the host."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import torch
from torch import Tensor, nn

type Betas = tuple[float, float]


def adam(*networks: nn.Module, lr: float, betas: Betas = (0.9, 0.999), decay: float = 0.0) -> torch.optim.Adam:
    weights = [weight for network in networks for weight in network.parameters()]
    return torch.optim.Adam(weights, lr, betas, weight_decay=decay, fused=True)


def adam_or_sgd(
    kind: Literal["adam", "sgd"], network: nn.Module, lr: float, betas: Betas = (0.9, 0.999), decay: float = 0.0
) -> torch.optim.Optimizer:
    if kind == "adam":
        return adam(network, lr=lr, betas=betas, decay=decay)
    return torch.optim.SGD(network.parameters(), lr, weight_decay=decay, fused=True)


def one_cycle(optimizer: torch.optim.Optimizer, peak: float, progress: Tensor, warm_up: float = 0.1) -> None:
    """Sets a rate that rises in a line and falls along a cosine. It must be a tensor, so that a CUDA graph sees it."""
    optimizer.param_groups[0]["lr"].copy_(
        peak * (progress / warm_up).clamp(max=1) * (1 + (torch.pi * progress).cos()) / 2
    )


def rmsprop(network: nn.Module, lr: float, decay: float, tensorflow: bool) -> torch.optim.Adam:
    """RMSProp as fused Adam with no momentum, started so late that it corrects no bias: one pass over memory.

    TensorFlow's forgets faster than torch's, and starts its mean square at 1.
    """
    memory, epsilon = (0.9, 1e-5) if tensorflow else (0.99, 1e-8)
    optimizer = torch.optim.Adam(network.parameters(), lr, (0.0, memory), epsilon, decay, fused=True)
    for weight in network.parameters():
        squares = torch.full_like(weight, float(tensorflow))
        optimizer.state[weight] = {"step": weight.new_full((), 1e5), "exp_avg": squares.clone(), "exp_avg_sq": squares}
    return optimizer


def weights_of(optimizer: torch.optim.Optimizer) -> list[Tensor]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]


def descend(
    optimizer: torch.optim.Optimizer, loss: Tensor, only_if: Tensor | None = None, clip: float | None = None
) -> None:
    """Step on the gradient of `loss`, taken for this optimiser's weights alone.

    Where `only_if` is false, the weights, moments and step count stay as they are. That needs a fused
    optimiser, whose `found_inf` skips the step on the device.
    """
    weights = weights_of(optimizer)
    for weight, gradient in zip(weights, torch.autograd.grad(loss, weights, allow_unused=True), strict=True):
        # Fused kernels walk a weight and its gradient through memory together.
        aligned = gradient is None or gradient.stride() == weight.stride()
        weight.grad = gradient if aligned else torch.empty_like(weight).copy_(gradient)
    if clip:
        nn.utils.clip_grad_norm_(weights, clip, foreach=True)
    optimizer.found_inf = None if only_if is None else (~only_if).float()  # type: ignore[attr-defined]
    optimizer.step()


@contextmanager
def frozen(*networks: nn.Module) -> Iterator[None]:
    """Passes made here send gradients to their inputs, and compute none for these networks' weights."""
    weights = [weight for network in networks for weight in network.parameters() if weight.requires_grad]
    for weight in weights:
        weight.requires_grad_(False)
    try:
        yield
    finally:
        for weight in weights:
            weight.requires_grad_(True)
