"""The LSTM's update, for cells whose gates come from something other than `nn.LSTM`. It has a double backward."""

from typing import Any

import torch
from torch import Tensor


class _Tanh(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        y = (x + x).sigmoid_()
        ctx.save_for_backward(torch.add(x.new_full((), -1.0), y, alpha=2, out=y))
        return y

    @staticmethod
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
