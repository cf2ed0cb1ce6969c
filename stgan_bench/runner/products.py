"""Large float32 matrix products through oneDNN, on the CPUs where MKL leaves AVX-512 unused (AMD's, from Zen 4).

torch sends them there only if `fp32_precision` allows bfloat16. oneDNN needs AMX to act on that, and computes in
float32 without it. A call costs about 10 µs more than MKL's, so small products stay where they are.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

PRODUCTS = ("mm", "addmm", "addmm_", "bmm", "baddbmm")
LARGE = 2**21  # multiplications


def onednn_is_faster() -> bool:
    cpu = torch.cpu.get_capabilities()
    return cpu.get("avx512_bf16", False) and not cpu["amx_bf16"] and "AMD" in cpu["cpu_name"]


def _routed(name: str) -> Any:
    kernel = torch.library.get_kernel(f"aten::{name}", "CPU")
    settings = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]

    def product(keys: Any, *tensors: Tensor, **scales: float) -> Tensor:
        if tensors[-2].numel() * tensors[-1].shape[-1] < LARGE:
            return kernel.call_boxed(keys, *tensors, **scales)
        before, settings.fp32_precision = settings.fp32_precision, "bf16"
        try:
            return kernel.call_boxed(keys, *tensors, **scales)
        finally:
            settings.fp32_precision = before

    return product


@contextmanager
def fastest_products() -> Iterator[None]:
    library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings(action="ignore"):  # that a kernel is overridden
        for name in PRODUCTS if onednn_is_faster() else ():
            library.impl(name, _routed(name), "CPU", with_keyset=True)
    try:
        yield
    finally:
        library._destroy()
