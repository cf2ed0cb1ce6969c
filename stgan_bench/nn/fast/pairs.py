"""The twin of two layers on every pair in a scene.

The hidden layer of all pairs is 50 MB in a usual batch. It is made a piece at a time, in the cache, and made again in
the backward pass, which is several times faster than storing it.
"""

from collections.abc import Iterator
from typing import Any, override

import torch
from torch import Tensor

from stgan_bench.nn.fast.twin import Gradients, Plain, first_order

CACHED_VALUES = 2**17  # of the hidden layer at once, on a CPU


def _hidden(own: Tensor, j: Tensor, offsets: Tensor, on_offset: Tensor) -> Iterator[tuple[slice, Tensor]]:
    size = len(j) if own.is_cuda else max(CACHED_VALUES // own.shape[1], 1)
    for start in range(0, len(j), size):
        part = slice(start, start + size)
        x, y = offsets[part].split(1, 1)  # a matrix product of rank two is slower
        yield part, own.index_select(0, j[part]).addcmul_(x, on_offset[0]).addcmul_(y, on_offset[1]).relu_()


class PairLayers(torch.autograd.Function):
    @staticmethod
    @override
    def forward(
        ctx: Any, plain: Plain, own: Tensor, j: Tensor, offsets: Tensor, on_offset: Tensor, weight: Tensor
    ) -> Tensor:
        ctx.plain = plain
        ctx.save_for_backward(own, j, offsets, on_offset, weight)
        return torch.cat([hidden @ weight.T for _, hidden in _hidden(own, j, offsets, on_offset)])

    @staticmethod
    @first_order
    @override
    def backward(ctx: Any, d_out: Tensor) -> Gradients:
        own, j, offsets, on_offset, weight = ctx.saved_tensors
        d_own, d_offsets, d_on_offset, d_weight = map(torch.zeros_like, (own, offsets, on_offset, weight))
        for part, hidden in _hidden(own, j, offsets, on_offset):
            d_hidden = torch.ops.aten.threshold_backward(d_out[part] @ weight, hidden, 0)
            d_own.index_add_(0, j[part], d_hidden)
            if ctx.needs_input_grad[3]:
                d_offsets[part] = d_hidden @ on_offset.T
            if ctx.needs_input_grad[5]:
                d_on_offset.addmm_(offsets[part].T, d_hidden)
                d_weight.addmm_(d_out[part].T, hidden)
        return d_own, None, d_offsets, d_on_offset, d_weight
