"""Each place's usual value at a time of the week, looked up by the calendar."""

from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.tasks.demand.timeline import CALENDAR_FEATURES, Spec

FEWEST_WEEKS, SLOTS, SHRINKAGE = 3, 288, 3


class Profile(nn.Module):
    """A weekday's mean, shrunk towards that of all working days or all days off. Holidays count as Sundays.

    With fewer than three weeks it stays zero: a mean of few days would mostly be the target itself.
    """

    means: Tensor  # (7·slots, N)
    influence: Tensor  # of each training value on its mean

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.week = spec.cycles[1] if len(spec.cycles) == 2 else None
        self.slots = min(spec.slots_a_day, SLOTS) if self.week else 1
        self.register_buffer("means", torch.zeros(7 * self.slots, spec.places))
        self.register_buffer("influence", torch.zeros_like(self.means), persistent=False)

    def _when(self, calendar: Tensor) -> tuple[Tensor, Tensor]:
        turn = torch.atan2(calendar[..., 0], calendar[..., 2]) / (2 * torch.pi)
        day = calendar[..., 4 : CALENDAR_FEATURES - 1].argmax(-1)
        is_holiday = (calendar[..., CALENDAR_FEATURES - 1] > 0) & (day < 5)
        return day.masked_fill(is_holiday, 6), (turn * self.slots + 0.25).floor().long() % self.slots

    def fit(self, x: Tensor, calendar: Tensor) -> None:
        """From scaled frames, (T, N), with NaN in gaps."""
        if not self.week or len(x) < FEWEST_WEEKS * self.week:
            return
        day, slot = self._when(calendar)
        totals, counts = (
            torch.zeros_like(self.means).index_add_(0, day * self.slots + slot, part).view(7, self.slots, -1)
            for part in (x.nan_to_num(), 1.0 * ~x.isnan())
        )
        kinds = [slice(5)] * 5 + [slice(5, 7)] * 2
        alike, many = (torch.stack([part[days].sum(0) for days in kinds]) for part in (totals, counts))
        self.means.copy_(((totals + SHRINKAGE * alike / many.clamp_min(1)) / (counts + SHRINKAGE)).flatten(0, 1))
        self.influence.copy_(((1 + SHRINKAGE / many.clamp_min(1)) / (counts + SHRINKAGE)).clamp(max=0.5).flatten(0, 1))

    @override
    def forward(self, calendar: Tensor, own: Tensor | None = None) -> Tensor:
        """(B, steps, N). In training, these steps' `own` values are left out, or a model would trust it too much."""
        day, slot = self._when(calendar)
        means, influence = (part[day * self.slots + slot] for part in (self.means, self.influence))
        return means if own is None else means - influence / (1 - influence) * (own - means).nan_to_num()
