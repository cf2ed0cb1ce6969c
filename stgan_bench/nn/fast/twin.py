"""What makes a hand-written backward safe: where a second derivative is wanted, the plain layer takes its place."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import torch
from torch import Tensor

type Plain = Callable[..., Tensor]
type Gradients = tuple[Tensor | None, ...]


def first_order(backward: Callable[[Any, Tensor], Gradients]) -> Callable[[Any, Tensor], Gradients]:
    """For a function of (plain, *inputs) that keeps `ctx.plain`, and saves its inputs before anything else.

    `backward` returns the inputs' gradients. Autograd records a backward pass only under `create_graph`.
    """

    @wraps(backward)
    def either(ctx: Any, d_output: Tensor) -> Gradients:
        if not torch.is_grad_enabled():
            return None, *backward(ctx, d_output)
        needed = ctx.needs_input_grad[1:]
        inputs = [x.view_as(x) for x in ctx.saved_tensors[: len(needed)]]  # one input may derive from another
        wanted = [x for x, wants in zip(inputs, needed, strict=True) if wants]
        found = iter(torch.autograd.grad(ctx.plain(*inputs), wanted, d_output, create_graph=True, allow_unused=True))
        return None, *(next(found) if wants else None for wants in needed)

    return either
