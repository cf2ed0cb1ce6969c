"""The twin of `recurrent.gru_layer`, for the small widths at which torch's is slow on a CPU.

Tensors are (steps, groups, features, batch), so each gate is a contiguous block, and G independent GRUs
advance together.
"""

from typing import Any, override

import torch
from torch import Tensor

from stgan_bench.nn.fast.twin import Gradients, Plain, first_order

_times_tanh_slope = torch.ops.aten.tanh_backward.grad_input  # (g, n) -> g·(1 − n²)


class Scan(torch.autograd.Function):
    @staticmethod
    @override
    def forward(
        ctx: Any, plain: Plain, x: Tensor, w_in: Tensor, w_hidden: Tensor, b_in: Tensor, b_hidden: Tensor
    ) -> Tensor:
        steps, groups, _, batch = x.shape
        width = w_hidden.shape[-1]
        gates = torch.matmul(w_in, x)  # (T, G, 3H, B)
        rz, (r, z, u) = gates[:, :, : 2 * width], gates.split(width, 2)
        # tanh(a) = 2σ(2a) − 1, and a CPU's sigmoid is several times faster than its tanh.
        n = torch.add(2 * b_in[:, 2 * width :, None], u, alpha=2)
        rz += (b_in + b_hidden)[:, : 2 * width, None]
        u.copy_(b_hidden[:, 2 * width :, None])  # from here on, u is U h + b of the candidate
        states = x.new_empty(steps + 1, groups, width, batch)
        h, minus_one = states[0].zero_(), x.new_full((), -1.0)
        for gates_t, rz_t, r_t, z_t, u_t, n_t, h_t in zip(gates, rz, r, z, u, n, states[1:], strict=True):
            gates_t.baddbmm_(w_hidden, h)
            rz_t.sigmoid_()
            torch.add(minus_one, n_t.addcmul_(r_t, u_t, value=2).sigmoid_(), alpha=2, out=n_t)
            h = torch.lerp(n_t, h, z_t, out=h_t)
        ctx.plain = plain
        ctx.save_for_backward(x, w_in, w_hidden, b_in, b_hidden, gates, n, states)
        return states[1:]

    @staticmethod
    @first_order
    @override
    def backward(ctx: Any, d_states: Tensor) -> Gradients:
        x, w_in, w_hidden, _, _, gates, n, states = ctx.saved_tensors
        width, previous = w_hidden.shape[-1], states[:-1]
        r, z, u = gates.split(width, 2)
        # The slope of h' in each gate's input needs no recursion, so it is taken for all steps at once.
        d_gates = torch.empty_like(gates)
        d_r, d_z, d_u = d_gates.split(width, 2)
        d_n = 1 - z
        torch.mul(torch.sub(previous, n, out=d_z).mul_(z), d_n, out=d_z)
        torch.mul(_times_tanh_slope(d_n, n, grad_input=d_n), r, out=d_u)
        torch.mul(d_u, u, out=d_r).addcmul_(d_r, r, value=-1)

        d_h = d_states.clone(memory_format=torch.contiguous_format)
        d_hs, back = d_h.unbind(), w_hidden.mT
        by_step = zip(d_gates, d_gates.unflatten(2, (3, width)), d_h.unsqueeze(2), z, strict=True)
        for t, (d_gates_t, by_gate, d_h_t, z_t) in reversed(list(enumerate(by_step))):
            by_gate.mul_(d_h_t)
            if t:
                d_hs[t - 1].addcmul_(d_hs[t], z_t).baddbmm_(back, d_gates_t)

        d_x = d_w_in = d_w_hidden = d_b_in = d_b_hidden = None
        trains = any(ctx.needs_input_grad[2:])
        if trains:
            d_w_hidden, d_b_hidden = (previous @ d_gates.mT).sum(0).mT, d_gates.sum(3).sum(0)
        torch.mul(d_n, d_h, out=d_u)  # the input reaches the candidate without passing r
        if trains:
            d_w_in, d_b_in = (x @ d_gates.mT).sum(0).mT, d_gates.sum(3).sum(0)
        if ctx.needs_input_grad[1]:
            d_x = w_in.mT @ d_gates
        return d_x, d_w_in, d_w_hidden, d_b_in, d_b_hidden
