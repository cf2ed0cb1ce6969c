"""Capped samples, which keep the cost of scores and plots from growing with the data."""

import numpy as np
from numpy.typing import NDArray


def some(items: NDArray, limit: int, seed: int = 0) -> NDArray:
    """At most `limit` of the items, in their order, and the same ones each time."""
    if len(items) <= limit:
        return items
    return items[np.sort(np.random.default_rng(seed).choice(len(items), limit, replace=False))]
