"""SocialGAN's pooling: P_i = max over the j in i's scene of MLP([embed(p_j − p_i), h_j])."""

from collections.abc import Iterator
from typing import Any, override

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

CACHED_VALUES = 2**17  # of the hidden layer at once, on a CPU


def _hidden(own: Tensor, j: Tensor, offsets: Tensor, on_offset: Tensor) -> Iterator[tuple[slice, Tensor]]:
    size = len(j) if own.is_cuda else max(CACHED_VALUES // own.shape[1], 1)
    for start in range(0, len(j), size):
        part = slice(start, start + size)
        x, y = offsets[part].split(1, 1)  # a matrix product of rank two is slower
        yield part, own.index_select(0, j[part]).addcmul_(x, on_offset[0]).addcmul_(y, on_offset[1]).relu_()


class _PairLayers(torch.autograd.Function):
    """relu(own[j] + offsets @ on_offset) @ weightᵀ.

    The hidden layer of all pairs is 50 MB in a usual batch. It is made a piece at a time, in the cache, and
    made again in the backward pass, which is several times faster than storing it.
    """

    @staticmethod
    @override
    def forward(ctx: Any, own: Tensor, j: Tensor, offsets: Tensor, on_offset: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(own, j, offsets, on_offset, weight)
        return torch.cat([hidden @ weight.T for _, hidden in _hidden(own, j, offsets, on_offset)])

    @staticmethod
    @once_differentiable
    @override
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        own, j, offsets, on_offset, weight = ctx.saved_tensors
        d_own, d_offsets, d_on_offset, d_weight = map(torch.zeros_like, (own, offsets, on_offset, weight))
        for part, hidden in _hidden(own, j, offsets, on_offset):
            d_hidden = torch.ops.aten.threshold_backward(d_out[part] @ weight, hidden, 0)
            d_own.index_add_(0, j[part], d_hidden)
            if ctx.needs_input_grad[2]:
                d_offsets[part] = d_hidden @ on_offset.T
            if ctx.needs_input_grad[4]:
                d_on_offset.addmm_(offsets[part].T, d_hidden)
                d_weight.addmm_(d_out[part].T, hidden)
        return d_own, None, d_offsets, d_on_offset, d_weight


class Pooling(nn.Module):
    def __init__(self, embedding: int, hidden: int, width: int, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Linear(2, embedding)
        self.first, self.second = nn.Linear(embedding + hidden, width), nn.Linear(width, outputs)

    @override
    def forward(self, h: Tensor, pairs: Tensor, offsets: Tensor) -> Tensor:
        """h is (P, hidden), and the offsets p_j − p_i are (Q, 2)."""
        # The first layer is linear in h_j and in the offset, so h_j's share is taken once for each pedestrian.
        on_embedding, on_h = self.first.weight.split([self.embed.out_features, h.shape[1]], 1)
        own = nn.functional.linear(h, on_h, self.first.bias + on_embedding @ self.embed.bias)
        on_offset = self.embed.weight.T @ on_embedding.T
        scores = _PairLayers.apply(own, pairs[1], offsets, on_offset, self.second.weight) + self.second.bias
        # Starting the maximum from zero is the last ReLU.
        pooled = scores.new_zeros(len(h), scores.shape[1])
        return pooled.scatter_reduce(0, pairs[0, :, None].expand_as(scores), scores, "amax")
