"""Where the jobs of a sweep run."""

import os

import joblib
import torch

from stgan_bench.cli.pool import Slot
from stgan_bench.runner import memory
from stgan_bench.runner.config import RunConfig
from stgan_bench.runner.machine import pick_device


def slots_for(config: RunConfig) -> list[Slot]:
    """Each visible GPU, as often as it takes jobs; or else the CPU's cores. Never more than memory allows."""
    device, sweep = pick_device(config.device), config.sweep
    # ROCm reads its own variable before CUDA's. Both count among what ROCR_VISIBLE_DEVICES leaves, which stays.
    variables = ["HIP_VISIBLE_DEVICES"] * bool(torch.version.hip) + ["CUDA_VISIBLE_DEVICES"]
    if device.type == "cuda":
        visible = next(filter(None, map(os.environ.get, variables)), None)
        gpus = [name.strip() for name in visible.split(",")] if visible else map(str, range(torch.cuda.device_count()))
        chosen = list(gpus)[: torch.cuda.device_count()]
        chosen = ([chosen[device.index]] if ":" in config.device else chosen) * sweep.jobs_per_gpu
    else:
        cores = min(joblib.cpu_count(only_physical_cores=True), joblib.cpu_count())  # within a control group's quota
        chosen = [""] * (sweep.slots or max(cores // config.threads, 1))
    fitting = int(memory.available() / 2**30 / sweep.job_memory_gb)
    return [dict.fromkeys(variables, gpu) for gpu in chosen[: max(min(fitting, sweep.slots or fitting), 1)]]
