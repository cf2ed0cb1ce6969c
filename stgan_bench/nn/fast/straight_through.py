"""The twin of a straight-through estimator's soft part."""

from typing import Any, override

import torch
from torch import Tensor

from stgan_bench.nn.fast.products import product


class SoftGradient(torch.autograd.Function):
    """(soft − soft.detach()) @ table, for a constant table. That is zero, so the product is never made."""

    @staticmethod
    @override
    def forward(ctx: Any, soft: Tensor, table: Tensor) -> Tensor:
        ctx.save_for_backward(table)
        return soft.new_zeros(len(soft), table.shape[1])

    @staticmethod
    @override
    def backward(ctx: Any, d_embedded: Tensor) -> tuple[Tensor, None]:
        return product(d_embedded, ctx.saved_tensors[0].T), None
