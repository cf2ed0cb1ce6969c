"""A neural controlled differential equation (Kidger et al., 2020), which reads a series in continuous time."""

from typing import override

import torch
import torchcde
from torch import Tensor, nn

from stgan_bench.nn.fast.products import product
from stgan_bench.nn.ode import Method, State, solve

STAGES: dict[Method, int] = {"midpoint": 2, "rk4": 3}  # the field is read at multiples of 1 / this


class NeuralCDE(nn.Module):
    """u(0) = W X(0);  du/dt = F(u) X′(t);  h_i = σ(W u(t_i)), where X is the natural cubic spline."""

    slopes: Tensor

    def __init__(self, window: int, features: int, hidden: int, method: Method) -> None:
        super().__init__()
        self.method, self.stages = method, STAGES[method]
        self.start = nn.Linear(features, hidden)
        self.layers = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(3))
        self.matrix = nn.Linear(hidden, hidden * features)
        self.head = nn.Linear(hidden, hidden)
        # A spline is linear in its values, so X′ at every stage of the solver is one fixed matrix times them.
        basis = torchcde.CubicSpline(torchcde.natural_cubic_coeffs(torch.eye(window, dtype=torch.float64)))
        times = torch.arange((window - 1) * self.stages + 1, dtype=torch.float64) / self.stages
        self.register_buffer("slopes", basis.derivative(times).float(), persistent=False)

    @override
    def forward(self, x: Tensor) -> Tensor:
        """(B, T, D) to (T, H, B)."""
        batch, window, features = x.shape
        slopes = self.slopes @ x.permute(1, 2, 0).reshape(window, -1)
        slopes = slopes.view(-1, features, batch)
        # F = tanh(a) = 2σ(2a) − 1, so F X′ = σ(2a) 2X′ − ΣX′: a CPU's sigmoid is far faster than its tanh.
        doubled, totals = (2 * slopes).unbind(), slopes.sum(1).unbind()
        layers = [(layer.get_parameter("bias")[:, None], layer.get_parameter("weight")) for layer in self.layers]
        bias, weight = 2 * self.matrix.bias[:, None], 2 * self.matrix.weight

        def field(t: float, state: State) -> State:
            (u,), stage = state, round(t * self.stages)
            for layer_bias, layer_weight in layers:
                u = torch.addmm(layer_bias, layer_weight, u).relu_()
            gates = product(weight, u, plus=bias).sigmoid_().view(-1, features, batch)
            return ((gates * doubled[stage]).sum(1) - totals[stage],)

        path = solve(field, (self.start(x[:, 0]).T.contiguous(),), range(window), self.method)
        return (self.head.weight @ torch.stack([u for (u,) in path]) + self.head.bias[:, None]).sigmoid()
