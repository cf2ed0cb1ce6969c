"""Devices, threads and seeds, and what a record says about them."""

import os
import platform
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import Any

import numpy as np
import psutil
import torch
from threadpoolctl import threadpool_limits

from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.runner.products import fastest_products

LIBRARIES = ("torch", "numpy", "scipy", "scikit-learn", "stgan-bench")


def pick_device(name: str) -> torch.device:
    match = re.fullmatch(r"auto|cpu|cuda(?::(\d+))?", name)
    if not match:
        raise UserError(f"device={name} is not possible: choose auto, cpu, cuda or cuda:N.")
    index, gpus = int(match[1] or 0), torch.cuda.device_count()
    if name == "cpu" or (name == "auto" and not gpus):
        return torch.device("cpu")
    if index >= gpus:
        raise UserError(f"device={name} is not possible: PyTorch sees {gpus} CUDA GPUs here. Try device=cpu.")
    return torch.device("cuda", index)


@contextmanager
def computing(device: torch.device, threads: int, deterministic: bool = False) -> Iterator[None]:
    """Sets what results and speed depend on, and puts the caller's thread count back afterwards."""
    if device.type == "cuda":
        torch.cuda.set_device(device)
        torch.backends.cudnn.allow_tf32 = False  # the same float32 arithmetic as on a CPU
        if deterministic:
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(deterministic)
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # saturated gates make denormals, which are very slow
    try:
        # The limits reach the libraries that are loaded, and the variables those that load later.
        later = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(threads))
        with threadpool_limits(threads), _environment(later), fastest_products():
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def random_state(device: torch.device) -> dict[str, Any]:
    """Of every generator that a model might draw from, in types that a restricted unpickler accepts."""
    kind, keys, *rest = np.random.get_state()  # noqa: NPY002
    state = {"python": random.getstate(), "numpy": (kind, np.asarray(keys).tolist(), *rest)}
    return (
        state
        | {"cpu": torch.get_rng_state()}
        | ({"cuda": torch.cuda.get_rng_state(device)} if device.type == "cuda" else {})
    )


def set_random_state(state: dict[str, Any], device: torch.device) -> None:
    random.setstate(state["python"])
    np.random.set_state(state["numpy"])  # noqa: NPY002
    torch.set_rng_state(state["cpu"].cpu())
    if device.type == "cuda" and "cuda" in state:
        torch.cuda.set_rng_state(state["cuda"].cpu(), device)


@contextmanager
def seeded(seed: int, purpose: str, device: torch.device) -> Iterator[None]:
    """A random stream of its own: nothing drawn inside changes what is drawn afterwards."""
    outer = random_state(device)
    stream = int(digest(seed, purpose), 16) % 2**32
    random.seed(stream)
    np.random.seed(stream)  # noqa: NPY002
    torch.manual_seed(stream)
    try:
        yield
    finally:
        set_random_state(outer, device)


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in LIBRARIES}


def hardware(device: torch.device) -> dict[str, str]:
    cpu = f"{platform.processor() or platform.machine()} {torch.backends.cpu.get_cpu_capability()}"
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"
    return {"system": platform.system(), "cpu": cpu, "device": name}


def peak_memory_mb() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset >> 20
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if psutil.MACOS else 10)
