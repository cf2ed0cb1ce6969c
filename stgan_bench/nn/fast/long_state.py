"""The twin of `lstm.last_state`, for states far larger than the batch.

A gradient of the recurrent weight for each step would cost more than all the rest, so it is taken in a single product.
"""

from typing import Any, override

import torch
from torch import Tensor

from stgan_bench.nn.fast.products import product
from stgan_bench.nn.fast.twin import Gradients, Plain, first_order


class LastState(torch.autograd.Function):
    @staticmethod
    @override
    def forward(ctx: Any, plain: Plain, gates: Tensor, weight: Tensor) -> Tensor:
        ctx.plain, ctx.gates, ctx.states = plain, gates.detach().requires_grad_(), []
        ctx.save_for_backward(gates, weight)
        with torch.set_grad_enabled(any(ctx.needs_input_grad)):
            return plain(ctx.gates, weight.detach(), ctx.states).detach()

    @staticmethod
    @first_order
    @override
    def backward(ctx: Any, d_state: Tensor) -> Gradients:
        (d_gates,) = torch.autograd.grad(ctx.states[-1], ctx.gates, d_state, retain_graph=True)
        earlier = torch.stack(ctx.states)[:-1].flatten(0, 1)
        return d_gates, product(d_gates[1:].flatten(0, 1).T, earlier) if ctx.needs_input_grad[2] else None
