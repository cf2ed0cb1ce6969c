"""A recurrent stack with a linear head at every step."""

from typing import Literal

from torch import Tensor, nn

from stgan_bench.nn.gru import GRU

Cell = Literal["gru", "lstm"]


class Recurrent(nn.Module):
    """(B, T, inputs) to (B, T, outputs)."""

    def __init__(self, cell: Cell, inputs: int, hidden: int, layers: int, outputs: int) -> None:
        super().__init__()
        self.stack = GRU(inputs, hidden, layers) if cell == "gru" else nn.LSTM(inputs, hidden, layers, batch_first=True)
        self.head = nn.Linear(hidden, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.stack(x)[0].contiguous())
