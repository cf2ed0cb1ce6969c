"""Where the jobs of a sweep run: a slot is the environment that one job at a time gets."""

import os

import psutil
import torch

from stgan_bench.runner.config import RunConfig
from stgan_bench.runner.machine import pick_device

type Slot = dict[str, str]


def slots_for(config: RunConfig) -> list[Slot]:
    """Each visible GPU, as often as it takes jobs; or else the CPU's cores. Never more than memory allows."""
    device, sweep = pick_device(config.device), config.sweep
    if device.type == "cuda":
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        gpus = [name.strip() for name in visible.split(",")] if visible else map(str, range(torch.cuda.device_count()))
        chosen = list(gpus)[: torch.cuda.device_count()]
        chosen = [chosen[device.index]] if ":" in config.device else chosen
        slots = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in chosen * sweep.jobs_per_gpu]
    else:
        slots = [{"CUDA_VISIBLE_DEVICES": ""}] * (sweep.slots or max(_cores() // config.threads, 1))
    fitting = int(psutil.virtual_memory().available / 2**30 / sweep.job_memory_gb)
    return slots[: max(min(fitting, sweep.slots or fitting), 1)]


def _cores() -> int:
    physical = psutil.cpu_count(logical=False) or 1
    return min(physical, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else physical
