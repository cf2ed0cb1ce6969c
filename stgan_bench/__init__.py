"""A benchmark for generative adversarial models of spatio-temporal data."""

import random
from typing import TYPE_CHECKING, Any

from stgan_bench import imported
from stgan_bench.errors import UserError

if TYPE_CHECKING:
    from stgan_bench.api import Run, get_leaderboard, load_run, score, train

__all__ = ["Run", "UserError", "get_leaderboard", "load_run", "score", "train"]

imported.watch()


def __getattr__(name: str) -> Any:
    """The Python interface loads torch, which the command line must not wait for."""
    if name not in __all__:
        raise AttributeError(name)
    state = random.getstate()  # some libraries draw from it as they load
    from stgan_bench import api

    random.setstate(state)
    return getattr(api, name)
