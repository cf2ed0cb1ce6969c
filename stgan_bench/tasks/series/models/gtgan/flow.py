"""GT-GAN's generator: a continuous normalising flow. Each row, a latent and its time, moves on its own."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import torch.nn.functional as F
import torchdiffeq
from torch import Tensor, nn

from stgan_bench.nn.fast.products import product
from stgan_bench.nn.ode import Field, State, solve

type Solver = Literal["midpoint", "rk4", "dopri5", "dopri5_adjoint"]


class Flow(nn.Module):
    """dy/dτ = v(y, τ), with the data at τ = 0 and the noise at τ = 1."""

    def __init__(
        self, width: int, hidden: Sequence[int], solver: Solver, steps: int, tolerance: float, classes: int = 0
    ) -> None:
        super().__init__()
        self.solver, self.steps, self.tolerance = solver, steps, tolerance
        sizes = list(pairwise([width, *hidden, width]))
        self.layers = nn.ModuleList(nn.Linear(1 + inputs, outputs) for inputs, outputs in sizes)  # τ comes first
        nn.init.zeros_(self.layers[-1].get_parameter("weight"))
        self.by_label = nn.Embedding(classes, sizes[0][1]) if classes else None  # shifts the first layer

    def velocity(
        self, tau: float, y: Tensor, labels: Tensor | None, probe: Tensor | None = None
    ) -> tuple[Tensor, Tensor | None]:
        """v(y, τ), and (∂v/∂y)·probe by the chain rule, which spares the trace a double backward."""
        for layer in self.layers:
            on_tau, on_y = layer.get_parameter("weight").split([1, y.shape[1]], 1)
            a = product(y, on_y.T, plus=layer.get_parameter("bias") + tau * on_tau[:, 0])
            a = a + self.by_label(labels) if self.by_label and layer is self.layers[0] else a
            y = F.softplus(a)
            if probe is not None:
                probe = product(probe, on_y.T) * a.sigmoid()
        return y, probe

    def to_data(self, y: Tensor, labels: Tensor | None = None) -> Tensor:
        return self._integrate(lambda tau, state: (self.velocity(tau, state[0], labels)[0],), (y,), 1.0, 0.0)[0]

    def to_noise(self, y: Tensor, probe: Tensor, labels: Tensor | None = None) -> State:
        """The noise, ∫ probeᵀ (∂v/∂y) probe dτ and ∫ ½ mean v² dτ, for each row.

        With a Rademacher probe the second is Hutchinson's estimate of the log-determinant.
        """

        def field(tau: float, state: State) -> State:
            v, pushed = self.velocity(tau, state[0], labels, probe)
            assert pushed is not None
            return v, (pushed * probe).sum(1), v.square().mean(1) / 2

        return self._integrate(field, (y, y.new_zeros(len(y)), y.new_zeros(len(y))), 0.0, 1.0)

    def _integrate(self, field: Field, state: State, start: float, end: float) -> State:
        if self.solver == "midpoint" or self.solver == "rk4":
            times = [start + (end - start) * step / self.steps for step in range(self.steps + 1)]
            return solve(field, state, times, self.solver)[-1]
        span, tolerances = state[0].new_tensor([start, end]), {"rtol": self.tolerance, "atol": self.tolerance}
        if self.solver == "dopri5":
            paths = torchdiffeq.odeint(field, state, span, **tolerances)
        else:
            paths = torchdiffeq.odeint_adjoint(field, state, span, adjoint_params=self.parameters(), **tolerances)
        return tuple(path[-1] for path in paths)
