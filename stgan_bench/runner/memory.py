"""How much memory a run may take, and what to say when that is not enough."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from torch import nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from stgan_bench.errors import UserError

COPIES = 6  # of a weight in training, at the least: itself, its gradient, Adam's two moments, and a checkpoint's
MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# torch has an error of its own for a full GPU only.
_REFUSED = re.compile("can't allocate memory|out of memory|bad_alloc|size calculation overflow|Overflow when unpacking")


def _group_limits() -> Iterator[int]:
    """Of this process's control group and all above it, in either version. Containers and Slurm set them."""
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                root, name = (CGROUPS / "memory", "memory.limit_in_bytes") if controllers else (CGROUPS, "memory.max")
                group = Path(path.lstrip("/"))
                for level in (group, *group.parents):
                    with suppress(OSError, ValueError):  # there is none, or it says "max"
                        yield int((root / level / name).read_text())


def total() -> int:
    return min([psutil.virtual_memory().total, *_group_limits()])


def available() -> int:
    return min(psutil.virtual_memory().available, total() - psutil.Process().memory_info().rss)


def peak_mb() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset >> 20
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if psutil.MACOS else 10)


@contextmanager
def or_else_reduce(settings: str) -> Iterator[None]:
    """Running out of memory inside is one line, which names these settings."""
    try:
        yield
    except (MemoryError, RuntimeError, TypeError) as error:
        if not (isinstance(error, MemoryError) or _REFUSED.search(str(error))):
            raise
        raise UserError(f"There is not enough memory. Reduce {settings}.") from error


@contextmanager
def weights_that_fit() -> Iterator[None]:
    """Linux grants more than it has, and kills the process that then fills it. So each new weight is counted first."""
    room = total() // COPIES

    def count(module: nn.Module, name: str, weight: nn.Parameter) -> None:
        nonlocal room
        room -= 0 if nn.parameter.is_lazy(weight) else weight.nbytes
        if room < 0:
            raise MemoryError

    with register_module_parameter_registration_hook(count):
        yield
