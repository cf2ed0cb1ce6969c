"""A clock that runs as fast as people check in, and so nearly stops at night.

A model of waits cannot aim at a time of day, since a wait of ten hours is known only to within several. On this clock,
waits that ignore the time of day still end at the usual hours.
"""

import torch
from torch import Tensor, nn

from stgan_bench.sources.checkins import HOURS


class Clock(nn.Module):
    ticks: Tensor  # what it shows at each full hour of the week, from 0 to 168

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("ticks", torch.arange(HOURS + 1, dtype=torch.float64))

    def fit(self, hour: Tensor) -> None:
        """All weekdays share one pace for each hour, and so do Saturday and Sunday."""
        counts = torch.bincount(hour.long(), minlength=HOURS).view(7, 24).double()
        pace = torch.cat([days.mean(0).repeat(len(days)) for days in counts.split([5, 2])])
        pace += 0.01 * pace.mean()
        self.ticks[1:] = HOURS * pace.cumsum(0) / pace.sum()

    def shown_at(self, hour: Tensor) -> Tensor:
        whole = hour.long()
        return self.ticks[whole].lerp(self.ticks[whole + 1], hour - whole)

    def hour_at(self, shown: Tensor) -> Tensor:
        whole = (torch.searchsorted(self.ticks, shown, right=True) - 1).clamp(max=HOURS - 1)
        return whole + (shown - self.ticks[whole]) / self.ticks.diff()[whole]
