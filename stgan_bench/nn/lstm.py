"""The LSTM's update, for cells whose gates come from something other than `nn.LSTM`."""

from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.nn.fast.long_state import LastState
from stgan_bench.nn.fast.products import Linear, product
from stgan_bench.nn.fast.tanh import tanh


def lstm_update(gates: Tensor, c: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """From the inputs of the gates i, f, g and o, stacked along `dim`, to the next h and c."""
    i, f, g, o = gates.chunk(4, dim)
    c = torch.addcmul(f.sigmoid() * c, i.sigmoid(), tanh(g))
    return o.sigmoid() * tanh(c), c


def last_state(gates: Tensor, weight: Tensor, states: list[Tensor] | None = None) -> Tensor:
    """From the inputs' share of the gates, (T, B, 4·hidden), and the recurrent weight. Every state joins `states`."""
    states, c = [] if states is None else states, gates.new_zeros(())
    for from_input in gates:
        h, c = lstm_update(product(states[-1], weight.T, plus=from_input) if states else from_input, c, dim=1)
        states.append(h)
    return h


class LongStateLSTM(nn.Module):
    """(B, T, inputs) to the last state, with 1 added to the forget gate."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.on_input, self.on_state = Linear(inputs, 4 * hidden), Linear(hidden, 4 * hidden, bias=False)

    @override
    def forward(self, x: Tensor) -> Tensor:
        hidden = self.on_state.in_features
        forget = torch.arange(4 * hidden, device=x.device) // hidden == 1
        return LastState.apply(last_state, self.on_input(x.transpose(0, 1)) + forget, self.on_state.weight)
