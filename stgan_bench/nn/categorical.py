"""Draws from a softmax over many classes, where no gradient is needed."""

import torch
from torch import Tensor

from stgan_bench.nn.fast.products import product

BLOCK = 64


def _inverse_cdf(weights: Tensor) -> Tensor:
    totals = weights.cumsum(1)
    return (totals < torch.rand_like(totals[:, :1]).clamp_min(1e-7) * totals[:, -1:]).sum(1)


def drawn(chances: Tensor, count: int) -> Tensor:
    """(B, classes) to (B, count), with replacement."""
    totals = chances.cumsum(1)
    levels = torch.rand(len(totals), count, device=totals.device) * totals[:, -1:]
    return torch.searchsorted(totals, levels).clamp(max=totals.shape[1] - 1)


class Categorical:
    """softmax(h Wᵀ + b). A block of classes is drawn, then a class in it: far cheaper than noise for every class."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        spare = -len(bias) % BLOCK
        self.weight = torch.nn.functional.pad(weight.detach(), (0, 0, 0, spare)).T.contiguous()
        self.bias = torch.nn.functional.pad(bias.detach(), (0, spare), value=-torch.inf)

    def draw(self, h: Tensor) -> Tensor:
        blocks = product(h, self.weight, plus=self.bias).softmax(1).view(len(h), -1, BLOCK)
        block = _inverse_cdf(blocks.sum(2))
        return block * BLOCK + _inverse_cdf(blocks[torch.arange(len(h), device=h.device), block])
