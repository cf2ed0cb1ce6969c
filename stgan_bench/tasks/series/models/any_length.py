"""Series of any length. A Gaussian process drafts the whole, and a model that fills windows redraws its detail.

A window is too short to know of next week, and errors would add up from one to the next. The draft has the calendar
and the long memory, and with it all windows can be drawn at once.
"""

from abc import abstractmethod
from dataclasses import replace
from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.nn.gaps import bridged, interpolated
from stgan_bench.nn.scaling import Scaler
from stgan_bench.nn.stationary import Stationary
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows

CHANGING = 6  # the harmonics of the day that change with the season
RIDGE, SLOWEST, SMALLEST, ROWS_AT_ONCE = 1e-3, 0.98, 0.2, 2**15


class AnyLength(Scaling):
    any_length: bool = False


def block_of(window: int) -> int:
    """The steps that are kept of each window. The quarter at either end only joins it to its neighbours."""
    return window - 2 * (window // 4)


class Draft(nn.Module):
    """In normal scores: stationary noise, whose mean and size follow the calendar and the static values."""

    weights: Tensor  # of the mean, and of the size

    def __init__(self, spec: SeriesSpec) -> None:
        super().__init__()
        self.dates, self.static = spec.dates, [column.static for column in spec.columns]
        self.scaler, self.noise = Scaler("quantile_normal", spec.features), Stationary(spec.memory, spec.features)
        inputs = self._inputs(torch.zeros(1, spec.features), torch.zeros(1)).shape[1]
        self.register_buffer("weights", torch.zeros(2, inputs, spec.features))

    def _inputs(self, scores: Tensor, times: Tensor) -> Tensor:
        inputs = [torch.ones_like(scores[..., :1]), scores[..., self.static].nan_to_num()]
        if self.dates:  # the day's shape changes with the season, and at weekends
            day, weekday, season = self.dates.cycles(times)
            slow = torch.cat([season, weekday[..., 5:]], -1)
            smooth = day.unflatten(-1, (2, self.dates.daily))[..., :CHANGING].flatten(-2)
            inputs += [day, weekday, season, (smooth[..., None] * slow[..., None, :]).flatten(-2)]
        return torch.cat(inputs, -1)

    def _mean_and_size(self, scores: Tensor, times: Tensor) -> tuple[Tensor, Tensor]:
        parts = zip(scores.flatten(0, -2).split(ROWS_AT_ONCE), times.flatten().split(ROWS_AT_ONCE), strict=True)
        mean, size = torch.cat([self._inputs(*part) @ self.weights for part in parts], 1).view(2, *scores.shape)
        return mean, (1 + size).clamp_min(SMALLEST)

    def fit(self, train: Windows) -> None:
        assert train.places is not None
        self.scaler.fit(train.rows if train.outline is None else train.outline)
        scores, times = self.scaler(train.rows), train.places if train.times is None else train.times
        follows = train.places.diff() == 1
        self.weights[0] = self._regression(scores, scores, times, follows)
        self.weights[0, 0] += (scores - self._mean_and_size(scores, times)[0]).nanmean(0)
        rest = scores - self._mean_and_size(scores, times)[0]
        self.weights[1] = self._regression(rest.abs() / rest.abs().nanmean(0).clamp_min(1e-6), scores, times, follows)
        line = scores.new_full((int(train.places[-1]) + 1, scores.shape[1]), torch.nan)
        line[train.places] = rest / self._mean_and_size(scores, times)[1]
        self.noise.fit(line)

    def _regression(self, x: Tensor, scores: Tensor, times: Tensor, follows: Tensor) -> Tensor:
        """Of xₜ − ρxₜ₋₁ on the inputs, filtered alike. A plain one would take a slow feature's drift for a profile."""
        x, size = x - x.nanmean(0), self.weights.shape[1]
        rho = (1 - x.diff(dim=0)[follows].square().nanmean(0) / 2).nan_to_num().clamp(0, SLOWEST).double()
        gram, moments, pairs = (
            x.new_zeros(2 * size, 2 * size).double(),
            x.new_zeros(2 * size, len(rho)).double(),
            0 * rho,
        )
        for rows in follows.nonzero()[:, 0].split(ROWS_AT_ONCE):
            inputs = torch.cat([self._inputs(scores[at], times[at]) for at in (rows + 1, rows)], 1).double()
            target = x[rows + 1] - rho * x[rows]
            gram += inputs.T @ inputs
            moments += inputs.T @ target.nan_to_num()
            pairs += (~target.isnan()).sum(0)
        eye = torch.eye(size).to(gram)
        filters = torch.cat([eye.expand(len(rho), -1, -1), -rho[:, None, None] * eye], 2)  # (D, K, 2K)
        normal = filters @ gram @ filters.mT / follows.sum() + RIDGE * (1 - rho[:, None, None]) ** 2 * eye
        return torch.linalg.solve(normal, filters @ (moments / pairs.clamp_min(1)).T[..., None])[..., 0].T

    def expected(self, known: Tensor, times: Tensor) -> Tensor:
        """The draft without its noise."""
        return self.scaler.inverse(self._mean_and_size(self.scaler(known), times)[0])

    def draw(self, known: Tensor, history: int, times: Tensor) -> Tensor:
        scores = self.scaler(known)
        (mean, size), noise = self._mean_and_size(scores, times), self.noise.draw(*known.shape[:2])
        if history:  # Matheron's rule: a free draw, corrected by the mean of what its misses imply
            misses = interpolated(((scores - mean) / size - noise)[:, :history], noise.new_zeros(()))
            noise += torch.cat([misses, self.noise.carried_on(misses, noise.shape[1] - history)], 1)
        return known.where(~known.isnan(), self.scaler.inverse(mean + size * noise))


class Drafting(SeriesModel):
    """Its long series are the draft itself."""

    def __init__(self, spec: SeriesSpec, settings: AnyLength, takes_gaps: bool = False) -> None:
        super().__init__(spec, settings, takes_gaps)
        self.dates, self.draft = spec.dates, Draft(spec) if settings.any_length and spec.memory else None
        self.can = replace(self.can, any_length=bool(self.draft))

    @override
    def prepare(self, train: Windows) -> None:
        super().prepare(train)
        if self.draft:
            self.draft.fit(train)

    def extend(self, known: Tensor, history: int, times: Tensor) -> Tensor:
        """(n, steps, D) in real units. Known are the static values, and the first `history` steps but for gaps."""
        assert self.draft
        return self.draft.draw(known, history, times)


class Filling(Drafting):
    def __init__(self, spec: SeriesSpec, settings: AnyLength, takes_gaps: bool = False) -> None:
        super().__init__(spec, settings, takes_gaps)
        self.can = replace(self.can, fills=True)

    @abstractmethod
    def fill(self, known: Tensor, starts: Tensor, *draft: Tensor) -> Tensor:
        """Scaled windows that have the known values. A draft to follow comes with what was expected of it."""

    def _unknown(self, n: int) -> tuple[Tensor, Tensor]:
        starts = torch.as_tensor(self.dates.draw(n)) if self.dates else torch.zeros(n)
        return torch.full((n, self.window, self.features), torch.nan, device=self.device), starts.to(self.device)

    def _in_parts(self, *batches: Tensor) -> Tensor:
        sizes = self.cached_sizes(len(batches[0]))
        return torch.cat([self.fill(*part) for part in zip(*(batch.split(sizes) for batch in batches), strict=True)])

    @override
    def generate(self, n: int) -> Tensor:
        return self._in_parts(*self._unknown(n))

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        unknown, starts = self._unknown(n)
        starts = starts if context is None or context.starts is None else context.starts
        if context is None or context.known is None:
            return self.in_real_units(self._in_parts(unknown, starts))
        return self._completed(context.known, starts)

    def _completed(self, known: Tensor, starts: Tensor, *draft: Tensor) -> Tensor:
        """In real units."""
        levels, drafts = self.scaler(known), map(self.scaler, draft)
        if self.emphasis:  # filtered values do not say at which level a gap ends, so the miss is spread across it
            x = self._in_parts(self.emphasis.settled_by(levels), starts, *map(self.emphasis, drafts))
            x = self.emphasis.inverse(x)
            x = x + bridged(levels - x, self.emphasis.persistence)
        else:
            x = self._in_parts(levels, starts, *drafts)
        return known.where(~known.isnan(), self.scaler.inverse(x))

    @override
    def extend(self, known: Tensor, history: int, times: Tensor) -> Tensor:
        """Every other block first, and then those between them, given both neighbours."""
        block, edge, steps = block_of(self.window), self.window // 4, known.shape[1]
        front = (edge - history) % (2 * block)  # so that the first new block follows the history
        back = edge + (edge - front - steps) % block

        def padded(x: Tensor) -> Tensor:
            return torch.cat([x[:, -1:].expand(-1, front, -1), x, x[:, -1:].expand(-1, back, -1)], 1)

        step = self.dates.step if self.dates else 0
        series = padded(known)
        times = times[:, :1] + step * (torch.arange(series.shape[1], device=self.device) - front)
        draft = super().extend(series, history and front + history, times)
        assert self.draft
        lines = series, draft, self.draft.expected(series, times)
        for first in (0, block):
            if first + self.window <= series.shape[1]:
                windows, *drafts = (x[:, first:].unfold(1, self.window, 2 * block).mT for x in lines)
                starts = times[:, first :: 2 * block][:, : windows.shape[1]]
                filled = self._completed(*(part.flatten(0, 1) for part in (windows, starts, *drafts)))
                middles = series[:, first + edge :].unfold(1, block, 2 * block).mT[:, : windows.shape[1]]
                middles.copy_(filled.view(windows.shape)[:, :, edge : edge + block])
        return series.where(~series.isnan(), draft)[:, front : front + steps]
