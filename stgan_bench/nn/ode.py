"""Fixed-step Runge-Kutta solving, differentiated by ordinary backpropagation."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal

from torch import Tensor

type State = tuple[Tensor, ...]
type Field = Callable[[float, State], State]
type Method = Literal["midpoint", "rk4"]

# Butcher tableaux: a row for each stage after the first, then the weights. `rk4` is the 3/8 rule,
# as in torchdiffeq.
TABLEAUX: dict[Method, Sequence[Sequence[float]]] = {
    "midpoint": [[1 / 2], [0, 1]],
    "rk4": [[1 / 3], [-1 / 3, 1], [1, -1, 1], [1 / 8, 3 / 8, 3 / 8, 1 / 8]],
}


def solve(field: Field, state: State, times: Sequence[float], method: Method) -> list[State]:
    """The state at each of `times`, with one step from each time to the next."""
    *stages, weights = TABLEAUX[method]
    path = [state]
    for start, end in pairwise(times):
        step = end - start
        slopes = [field(start, state)]
        for row in stages:
            slopes.append(field(start + step * sum(row), _advance(state, slopes, row, step)))
        state = _advance(state, slopes, weights, step)
        path.append(state)
    return path


def _advance(state: State, slopes: Sequence[State], weights: Sequence[float], step: float) -> State:
    for slope, weight in zip(slopes, weights, strict=True):
        if weight:
            state = tuple(y.add(k, alpha=step * weight) for y, k in zip(state, slope, strict=True))
    return state
