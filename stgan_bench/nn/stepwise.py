"""A recurrent stack that is run a step at a time: to feed it its own output, or to read data with gaps."""

from typing import Literal, NamedTuple, override

import torch
from torch import Tensor, nn

type Cell = Literal["gru", "lstm", "gru_dt", "gru_d"]
GAP_CELLS = ("gru_dt", "gru_d")


class State(NamedTuple):
    hidden: list[Tensor]
    memory: list[Tensor]  # an LSTM's c
    last: Tensor  # each feature's last observed value
    elapsed: Tensor  # δ: the time since then


class Stepwise(nn.Module):
    """`gru_dt` is a GRU that also reads δ. `gru_d` is GRU-D (Che et al., 2018): as δ grows, a missing input decays
    to the training mean and the state to zero, and the mask is a further input."""

    mean: Tensor

    def __init__(self, cell: Cell, inputs: int, hidden: int, layers: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.cell, self.width, self.dropout = cell, hidden, nn.Dropout(dropout)
        sizes = [inputs * (2 if cell in GAP_CELLS else 1), *[hidden] * (layers - 1)]
        self.layers = nn.ModuleList((nn.LSTMCell if cell == "lstm" else nn.GRUCell)(size, hidden) for size in sizes)
        self.register_buffer("mean", torch.zeros(inputs))
        if cell == "gru_d":
            self.input_decay = nn.Parameter(torch.tensor([[0.1], [0.0]]).repeat(1, inputs))  # a diagonal W, and b
            self.state_decay = nn.Linear(inputs, hidden)

    def start(self, batch: int) -> State:
        zeros, last = [self.mean.new_zeros(batch, self.width)] * len(self.layers), self.mean.expand(batch, -1)
        return State(zeros, zeros, last, torch.zeros_like(last))

    def step(self, x: Tensor, state: State) -> tuple[Tensor, State]:
        hidden, memory, last, elapsed = list(state.hidden), list(state.memory), state.last, state.elapsed
        if self.cell in GAP_CELLS:
            missing = x.isnan()
            last = torch.where(missing, last, x)
            x = torch.cat([last, elapsed], 1)
            if self.cell == "gru_d":
                trust = (-(self.input_decay[0] * elapsed + self.input_decay[1]).relu()).exp()
                x = torch.cat([torch.where(missing, self.mean.lerp(last, trust), last), ~missing], 1)
                hidden[0] = hidden[0] * (-self.state_decay(elapsed).relu()).exp()
            elapsed = 1 + missing * elapsed
        for depth, layer in enumerate(self.layers):
            if self.cell == "lstm":
                hidden[depth], memory[depth] = layer(x, (hidden[depth], memory[depth]))
            else:
                hidden[depth] = layer(x, hidden[depth])
            x = self.dropout(hidden[depth])
        return x, State(hidden, memory, last, elapsed)

    @override
    def forward(self, x: Tensor) -> tuple[Tensor, State]:
        """(B, T, inputs) to (B, T, hidden)."""
        state, outputs = self.start(len(x)), []
        for step in x.unbind(1):
            output, state = self.step(step, state)
            outputs.append(output)
        return torch.stack(outputs, 1), state
