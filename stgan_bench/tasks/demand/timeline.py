"""What a demand model is given: frames of (channels, H, W) trips, one for each time slot, and their calendar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect
from stgan_bench.sources.trips import DAY, Centres
from stgan_bench.sources.trips.tiles import Grid

CALENDAR_FEATURES = 12


@dataclass(frozen=True)
class GridSpec:
    shape: tuple[int, int, int]
    minutes: int  # in a slot; slots are counted from 1970, in local time
    lookback: int  # the slots that a forecast may see
    horizon: int
    holidays: list[str]
    # How trips were counted, so that `input=` can be.
    grid: Grid | None = None
    columns: tuple[str, ...] = ()
    dialect: Dialect | None = None
    count: str | None = None
    centres: Centres | None = None

    @property
    def per_day(self) -> int:
        return DAY // self.minutes

    def times(self, slots: NDArray) -> NDArray:
        return (slots * self.minutes).astype("datetime64[m]")

    def calendar(self, slots: NDArray) -> NDArray:
        """(..., 12): two harmonics of the time of day, the weekday, and whether it is a day off."""
        angle = 2 * np.pi * (slots % self.per_day / self.per_day)[..., None] * [1, 2]
        dates = self.times(slots).astype("datetime64[D]")
        day_off = ~np.is_busday(dates, holidays=self.holidays)
        weekday = np.eye(7)[(dates.astype(int) + 3) % 7]
        return np.concatenate([np.sin(angle), np.cos(angle), weekday, day_off[..., None]], -1).astype(np.float32)

    def require_lags(self, lags: Sequence[int]) -> None:
        if max(lags) > self.lookback:
            days = -(-max(lags) // self.per_day)
            raise UserError(
                f"The model looks {max(lags)} slots back, and the data allows {self.lookback}. Set "
                f"data.lookback_days={days}."
            )


class History(NamedTuple):
    """All that a forecast may see: nothing from its first target on, but for the calendar."""

    past: Tensor  # (B, lookback, C, H, W), oldest first
    calendar: Tensor  # (B, lookback + horizon, 12)
    slot: Tensor  # (B,), of the first target


class Examples(NamedTuple):
    past: Tensor  # (B, lags, C, H, W)
    calendar: Tensor  # (B, steps, 12), ending at the last target
    target: Tensor  # (B, horizon, C, H, W)


@dataclass(frozen=True)
class Timeline:
    """The training frames."""

    spec: GridSpec
    frames: Tensor  # (T, C, H, W)
    slots: NDArray  # (T,)
    covered: NDArray  # (T,): False where there is no data, as opposed to no trips

    @property
    def seen(self) -> Tensor:
        return self.frames[torch.as_tensor(self.covered)]

    def batches(self, size: int, lags: Sequence[int], calendar_steps: int) -> Callable[[], Examples]:
        horizon, device = self.spec.horizon, self.frames.device
        offsets = np.r_[-np.array(lags), np.arange(horizon)]
        starts = np.arange(max(*lags, calendar_steps), len(self.frames) - horizon + 1)
        starts = starts[self.covered[starts[:, None] + offsets].all(1)]
        if not len(starts):
            raise UserError(
                f"No training slot has data {max(lags)} slots before it. Give more days, or a shorter history."
            )
        calendar = torch.as_tensor(self.spec.calendar(self.slots), device=device)
        usable, around = torch.as_tensor(starts, device=device), torch.as_tensor(offsets, device=device)
        dated = torch.arange(horizon - calendar_steps, horizon, device=device)

        def draw() -> Examples:
            start = usable[torch.randint(len(usable), (size, 1), device=device)]
            frames = self.frames[start + around]
            return Examples(frames[:, :-horizon], calendar[start + dated], frames[:, -horizon:])

        return draw


def history(spec: GridSpec, past: NDArray, slots: NDArray, device: torch.device) -> History:
    calendar = spec.calendar(slots[:, None] + np.arange(-spec.lookback, spec.horizon))
    return History(*(torch.as_tensor(part, device=device) for part in (past, calendar, slots)))
