"""Sequences of different lengths that lie one after another, and padded batches of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import torch
from torch import Tensor


class Ragged:
    """It deals in row numbers, so that one serves any number of columns."""

    def __init__(self, lengths: Tensor) -> None:
        self.lengths, self._first, self._order = lengths, lengths.cumsum(0) - lengths, lengths.argsort(stable=True)
        self._sorted: list[int] = lengths[self._order].tolist()

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(self, which: Tensor, steps: int) -> tuple[Tensor, Tensor]:
        """(B, steps): the rows of these sequences, each repeating its last one, and which of them are its own."""
        step, lengths = torch.arange(steps, device=which.device), self.lengths[which, None]
        return self._first[which, None] + step.minimum(lengths - 1), step < lengths

    def draw(self, size: int) -> tuple[Tensor, Tensor, Tensor]:
        """Sequences of much the same length, so that little is padding, with their numbers first.

        A random one picks its group of lengths, and so all are drawn equally often. Few shapes mean few CUDA graphs.
        """
        steps = _rounded_up(self._sorted[int(torch.randint(len(self), ()))])
        low, high = (search(self._sorted, steps, key=_rounded_up) for search in (bisect_left, bisect_right))
        which = self._order[torch.randint(low, high, (size,), device=self.lengths.device)]
        return which, *self.padded(which, steps)

    def chunks(self, size: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """All of them, from short to long."""
        for first in range(0, len(self), size):
            which = self._order[first : first + size]
            yield which, *self.padded(which, self._sorted[first + len(which) - 1])


def _rounded_up(length: int) -> int:
    """To 8, 12, 16, 24, 32 and so on."""
    power = max(1 << (length - 1).bit_length(), 8)
    return power * 3 // 4 if 8 < length <= power * 3 // 4 else power
