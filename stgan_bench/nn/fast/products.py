"""Large float32 matrix products through oneDNN, on the CPUs where MKL leaves AVX-512 unused (AMD's, from Zen 4).

torch sends a product there only while `fp32_precision` allows bfloat16. oneDNN needs AMX to act on that, and computes
in float32 without it. A call costs about 25 µs more than MKL's, so small products stay where they are.
"""

from functools import cache
from typing import Any, override

import torch
from torch import Tensor, nn

LARGE = 2**21  # multiplications


@cache
def onednn_is_faster() -> bool:
    cpu = torch.cpu.get_capabilities()
    return cpu.get("avx512_bf16", False) and not cpu["amx_bf16"] and "AMD" in cpu["cpu_name"]


class _Product(torch.autograd.Function):
    """a @ b + c. Its backward is made of itself, so it has every derivative."""

    @staticmethod
    @override
    def forward(ctx: Any, a: Tensor, b: Tensor, c: Tensor | None) -> Tensor:
        ctx.save_for_backward(a, b)
        ctx.shape = None if c is None else c.shape
        settings: Any = torch.backends.mkldnn
        before, settings.matmul.fp32_precision = settings.matmul.fp32_precision, "bf16"
        try:
            return a @ b if c is None else torch.addmm(c, a, b)
        finally:
            settings.matmul.fp32_precision = before

    @staticmethod
    @override
    def backward(ctx: Any, d_y: Tensor) -> tuple[Tensor | None, ...]:
        (a, b), (for_a, for_b, for_c) = ctx.saved_tensors, ctx.needs_input_grad
        d_a = product(d_y, b.T) if for_a else None
        # In the layout of b, which is often a weight's transpose.
        d_b = (product(a.T, d_y) if b.is_contiguous() else product(d_y.T, a).T) if for_b else None
        return d_a, d_b, d_y.sum_to_size(ctx.shape) if for_c else None


def _pays(a: Tensor, columns: int) -> bool:
    return a.numel() * columns >= LARGE and a.is_cpu and a.dtype == torch.float32 and onednn_is_faster()


def product(a: Tensor, b: Tensor, plus: Tensor | None = None) -> Tensor:
    """a @ b + plus, for matrices."""
    if _pays(a, b.shape[1]):
        return _Product.apply(a, b, plus)
    return a @ b if plus is None else torch.addmm(plus, a, b)


class Linear(nn.Linear):
    @override
    def forward(self, input: Tensor) -> Tensor:
        if not _pays(input, self.out_features):
            return super().forward(input)
        rows = _Product.apply(input.reshape(-1, self.in_features), self.weight.T, self.bias)
        return rows.view(*input.shape[:-1], -1)
