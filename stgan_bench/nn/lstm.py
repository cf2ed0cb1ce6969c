"""The LSTM's update, for cells whose gates come from something other than `nn.LSTM`. It has a double backward."""

from typing import Any, override

import torch
from torch import Tensor, nn

from stgan_bench.nn.fast.products import Linear, product


class _Tanh(torch.autograd.Function):
    @staticmethod
    @override
    def forward(ctx: Any, x: Tensor) -> Tensor:
        y = (x + x).sigmoid_()
        ctx.save_for_backward(torch.add(x.new_full((), -1.0), y, alpha=2, out=y))
        return y

    @staticmethod
    @override
    def backward(ctx: Any, d_y: Tensor) -> Tensor:
        return torch.ops.aten.tanh_backward(d_y, *ctx.saved_tensors)


def tanh(x: Tensor) -> Tensor:
    """As 2σ(2x) − 1 where that pays: on a CPU, the sigmoid is up to ten times faster."""
    return x.tanh() if x.is_cuda or x.numel() < 8192 else _Tanh.apply(x)


def lstm_update(gates: Tensor, c: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """From the inputs of the gates i, f, g and o, stacked along `dim`, to the next h and c."""
    i, f, g, o = gates.chunk(4, dim)
    c = torch.addcmul(f.sigmoid() * c, i.sigmoid(), tanh(g))
    return o.sigmoid() * tanh(c), c


class _OneWeightGradient(torch.autograd.Function):
    """Passes the gates' inputs on, and takes the recurrent weight's gradient from theirs, in a single product."""

    @staticmethod
    @override
    def forward(ctx: Any, gates: Tensor, weight: Tensor, states: list[Tensor]) -> Tensor:
        ctx.states = states  # filled in by the loop that follows
        return gates.clone()

    @staticmethod
    @override
    def backward(ctx: Any, d_gates: Tensor) -> tuple[Tensor, Tensor, None]:
        return d_gates, product(d_gates[1:].flatten(0, 1).T, torch.stack(ctx.states)[:-1].flatten(0, 1)), None


class LongStateLSTM(nn.Module):
    """(B, T, inputs) to the last state, with 1 added to the forget gate. For states far larger than the batch,
    where a weight gradient for each step would cost more than all the rest."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.on_input, self.on_state = Linear(inputs, 4 * hidden), Linear(hidden, 4 * hidden, bias=False)

    @override
    def forward(self, x: Tensor) -> Tensor:
        hidden, weight = self.on_state.in_features, self.on_state.weight
        forget = torch.arange(4 * hidden, device=x.device) // hidden == 1
        states: list[Tensor] = []
        first, *later = _OneWeightGradient.apply(self.on_input(x.transpose(0, 1)) + forget, weight, states)
        h, c = lstm_update(first, x.new_zeros(()), dim=1)
        for gates in later:
            states.append(h.detach())
            h, c = lstm_update(product(h, weight.detach().T, plus=gates), c, dim=1)
        states.append(h.detach())
        return h
