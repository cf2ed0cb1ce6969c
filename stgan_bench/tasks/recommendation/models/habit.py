"""Logits from counting alone, which a recommender's networks then correct.

Without them, its vectors are spent on learning each user's places by heart, and it ranks new places far below
popularity.
"""

from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.tasks.recommendation.data import Histories
from stgan_bench.tasks.recommendation.models.base import counted, visitors


class Habit(nn.Module):
    """a·ln(the user's visits) + b where there are any, and ln(the place's visitors) where there are none."""

    popularity: Tensor

    def __init__(self, places: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(2))  # a − 1 and b − 5, towards which weight decay pulls
        self.register_buffer("popularity", torch.zeros(places))

    def fit(self, train: Histories) -> None:
        self.popularity.copy_(visitors(train).log())

    @override
    def forward(self, past: Tensor) -> Tensor:
        """(B, places)."""
        places, (a, b) = len(self.popularity), self.weights
        times, known = counted(past, places).gather(1, past.clamp(max=places - 1)).clamp_min(1), past < places
        lift = (1 + a) * times.log() + 5 + b - self.popularity[past.clamp(max=places - 1)]
        return self.popularity + counted(past, places, known * lift / times)
