"""Devices, threads and seeds, and what a record says about them."""

import os
import platform
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import metadata
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest

LIBRARIES = ("torch", "numpy", "scipy", "scikit-learn", "pandas", "stgan-bench")


def pick_device(name: str) -> torch.device:
    match = re.fullmatch(r"auto|cpu|cuda(?::(\d+))?", name)
    if not match:
        raise UserError(f"device={name} is not possible: choose auto, cpu, cuda or cuda:N.")
    # `device_count` asks the management library, which also lists a GPU whose driver torch cannot use.
    index, gpus = int(match[1] or 0), torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name == "cpu" or (name == "auto" and not gpus):
        return torch.device("cpu")
    if index >= gpus:
        raise UserError(f"device={name} is not possible: PyTorch sees {gpus} CUDA GPUs here. Try device=cpu.")
    return torch.device("cuda", index)


@contextmanager
def computing(device: torch.device, threads: int, deterministic: bool = False) -> Iterator[None]:
    """Sets what results and speed depend on, and puts the caller's settings back afterwards."""
    # The limits reach the libraries that are loaded, and the variables those that load later.
    variables = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(threads))
    backends: Any = torch.backends
    products = [backends.mkldnn.matmul]
    with ExitStack() as undo:
        if device.type == "cuda":
            undo.enter_context(torch.cuda.device(device))
            products += [backends.cuda.matmul, backends.cudnn.conv, backends.cudnn.rnn]
            strict, lenient = (
                torch.are_deterministic_algorithms_enabled(),
                torch.is_deterministic_algorithms_warn_only_enabled(),
            )
            undo.callback(torch.use_deterministic_algorithms, strict, warn_only=lenient)
            torch.use_deterministic_algorithms(deterministic)
            if deterministic:
                variables["CUBLAS_WORKSPACE_CONFIG"] = os.environ.get("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        for kind in products:  # the same float32 arithmetic on every device: no TF32 and no bfloat16
            if kind.fp32_precision not in ("ieee", "none"):
                undo.callback(setattr, kind, "fp32_precision", kind.fp32_precision)
                kind.fp32_precision = "ieee"
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(threads)
        undo.callback(torch.set_flush_denormal, (torch.tensor(1e-30) * 1e-10).item() == 0)
        torch.set_flush_denormal(True)  # saturated gates make denormals, which are very slow
        with threadpool_limits(threads), environment(variables):
            yield


@contextmanager
def environment(variables: Mapping[str, str | None]) -> Iterator[None]:
    """With these variables, or without those that are None. Afterwards each is as it was."""

    def apply(values: Mapping[str, str | None]) -> None:
        for name, value in values.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})

    before = {name: os.environ.get(name) for name in variables}
    apply(variables)
    try:
        yield
    finally:
        apply(before)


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
    torch.default_generator.manual_seed(stream)  # `torch.manual_seed` would reach the caller's other GPUs too
    if device.type == "cuda":
        torch.cuda.default_generators[device.index or 0].manual_seed(stream)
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
