"""GT-GAN's decoder and discriminator: stacks of GRU-ODE layers. Tensors are (T, features, B)."""

import math
from typing import override

import torch
from torch import Tensor, nn


def _tanh_of_half(a: Tensor, minus_one: Tensor) -> Tensor:
    """tanh(a / 2) = 2σ(a) − 1: a CPU's sigmoid is far faster than its tanh."""
    return minus_one.add(a.sigmoid_(), alpha=2)


class GRUODE(nn.Module):
    """Between two inputs the state drifts by dc/dt = (1 − z) ⊙ (n − c); at each input a GRU cell makes it jump."""

    def __init__(self, hidden: int, euler_steps: int) -> None:
        super().__init__()
        self.euler_steps = euler_steps
        self.drift = nn.Linear(hidden, 3 * hidden, bias=False)  # W_r, W_z and W_n
        self.jump = nn.GRUCell(hidden, hidden)

    @override
    def forward(self, x: Tensor, extra_times: Tensor | None = None) -> Tensor:
        """The inputs at the steps of the grid may be followed by some at extra times. Each of those is taken as the
        next observation after the step before it, and changes no other."""
        hidden, minus_one = self.jump.hidden_size, x.new_full((), -1.0)
        w_r, w_z, w_n = self.drift.weight.split(hidden)
        w_gates, w_n = torch.cat([w_r, -w_z]), 2 * w_n  # σ(−a) = 1 − z
        sizes = [2 * hidden, hidden]
        inputs_rz, inputs_n = (self.jump.weight_ih @ x + self.jump.bias_ih[:, None]).split(sizes, 1)
        (u_rz, u_n), (b_rz, b_n) = self.jump.weight_hh.split(sizes), self.jump.bias_hh[:, None].split(sizes)

        times = [] if extra_times is None else extra_times.tolist()
        states = [torch.zeros_like(x[0])]  # from time −1 on
        for time, input_rz, input_n in zip(
            [*range(len(x) - len(times)), *times], inputs_rz + b_rz, 2 * inputs_n, strict=True
        ):
            step = math.ceil(time)
            c, span = states[step], time - (step - 1)
            for _ in range(self.euler_steps if step else 0):  # the zero state does not drift
                r, open_ = (w_gates @ c).sigmoid_().chunk(2)
                n = _tanh_of_half(w_n @ (r * c), minus_one)
                c = c.addcmul(open_, n - c, value=span / self.euler_steps)
            r, z = torch.addmm(input_rz, u_rz, c).sigmoid_().chunk(2)
            n = _tanh_of_half(input_n.addcmul(r, torch.addmm(b_n, u_n, c), value=2), minus_one)
            states.append(n.lerp(c, z))
        return torch.stack(states[1:])


class Dense(nn.Linear):
    """A linear layer on (T, features, B)."""

    @override
    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias[:, None], self.weight.expand(len(x), -1, -1), x)


class Network(nn.Module):
    def __init__(self, inputs: int, hidden: int, layers: int, euler_steps: int, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(Dense(inputs, 2 * hidden), nn.ReLU(inplace=True), Dense(2 * hidden, hidden))
        self.layers = nn.ModuleList(GRUODE(hidden, euler_steps) for _ in range(layers))
        self.head = Dense(hidden, outputs)

    @override
    def forward(self, x: Tensor, extra_times: Tensor | None = None) -> Tensor:
        x = self.embed(x)
        for layer in self.layers:
            x = layer(x, extra_times)
        return self.head(x)
