"""Series cut into windows and split."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Literal, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from stgan_bench.contracts import SPLITS, Dataset, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.nn.gaps import interpolated
from stgan_bench.nn.settings import Fraction
from stgan_bench.nn.subset import some
from stgan_bench.sources.splits import CYCLE, by_id, by_stretch
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series import outline
from stgan_bench.tasks.series.windows import Column, Layout, SeriesSpec, Windows

WINDOWS_PER_STRETCH, MAX_CODES = 4, 32
MIN_SCORED, MAX_SCORED, MAX_SCORED_VALUES = 256, 20_000, 16_000_000
MAX_FEATURES, MAX_WINDOW_VALUES = 1000, 250_000
MIN_HELD_OUT = 4  # windows in any split
DROP_SEED = 56789  # GT-GAN's


class Cutting(BaseModel):
    window: Annotated[int, Field(ge=2)] | None = None  # by default 24, or the sequences' own length
    holdout: bool = True
    split: Annotated[int, Field(ge=0, lt=20)] = 0  # shifts the cycle by half stretches
    drop: Fraction = 0.0  # the share of time steps hidden from the model
    gaps: Literal["keep", "skip"] = "keep"  # windows in which values are really missing
    exact_bounds: bool = False  # of own data: see `outline`


class SeriesData(Dataset):
    """Rows in time order. Each belongs to a stretch and to one split, and no window leaves its split.

    `rows` is the truth, with NaN where there is none. `seen` is what a model may know of it.
    """

    def __init__(self, source: Timeline, cutting: Cutting) -> None:
        self.source, self.cutting, self.own = source, cutting, source.own
        self.rows, self.names, lengths = source.rows, source.names, source.lengths
        self.window = window = cutting.window or source.window
        if len(self.names) > MAX_FEATURES or window * len(self.names) > MAX_WINDOW_VALUES:
            raise UserError(
                f"{len(self.names):,} features in windows of {window:,} are past the limits: "
                f"{MAX_FEATURES:,} features, "
                f"and {MAX_WINDOW_VALUES:,} values in a window."
            )
        self.particulars = [
            part for part in (source.ids, source.calendar.times if source.calendar else None) if part is not None
        ]
        self.piece = np.repeat(np.arange(len(lengths)), lengths)
        self.owner = np.zeros(len(self.rows), int) if source.owners is None else source.owners[self.piece]
        self.label_names, self.label = np.unique([] if source.labels is None else source.labels, return_inverse=True)
        self.seen = _dropped(self.rows, lengths, window, cutting.drop)
        self.longest = np.zeros(self.owner.max() + 1, int)  # each id's longest piece
        np.maximum.at(self.longest, self.owner[np.cumsum(lengths) - 1], lengths)
        self.whole_ids = (self.longest >= window).sum() >= len(CYCLE)  # there are enough to deal them out
        if self.whole_ids:
            role = by_id(*[self.label][: len(self.label)], self.longest < window, shift=cutting.split)[self.owner]
        else:
            role = by_stretch(len(self.rows), WINDOWS_PER_STRETCH * window, cutting.split)
        self.assign(role * cutting.holdout)

        if cutting.holdout and min(self.split.values()) < MIN_HELD_OUT:
            raise UserError(
                f"{len(self.rows):,} rows are too few to hold data out at data.window={window}: about "
                f"{len(CYCLE) * WINDOWS_PER_STRETCH * window:,} in a row are needed, or "
                f"{len(CYCLE) * MIN_HELD_OUT} sequences of one window. "
                "Use a shorter window, or data.holdout=0 to train on everything."
            )

    def assign(self, role: NDArray) -> None:
        """Make the windows, given each row's split (0, 1 or 2)."""
        window, missing = self.window, np.isnan(self.rows)
        run = np.cumsum(np.r_[0, (np.diff(role) != 0) | (np.diff(self.piece) != 0)])
        starts = np.flatnonzero(run[: max(len(run) - window + 1, 0)] == run[window - 1 :])
        absent = np.r_[0, missing.sum(1).cumsum()]
        allowed = 0 if self.cutting.gaps == "skip" else window * len(self.names) - 1
        starts = starts[absent[starts + window] - absent[starts] <= allowed]
        self.has_gaps = bool((absent[starts + window] > absent[starts]).any())
        self.starts = {name: starts[role[starts] == index] for index, name in enumerate(SPLITS)}
        self.split = {name: len(starts) for name, starts in self.starts.items()}
        if self.split["train"] < MIN_HELD_OUT:
            raise UserError(
                f"There are {self.split['train']} training windows of {window} steps, and at least {MIN_HELD_OUT} "
                f"are needed. The longest sequence has {self.longest.max():,} rows: lower data.window."
            )

        self.origins = {digest(np.nan_to_num(self.rows)): digest(role == 2) * bool(self.split["test"])}
        self.is_train = self._within(self.starts["train"])
        self._measure()
        columns = self._columns()
        labels, counts = tuple(map(str, self.label_names)), np.bincount(self.labels_at(self.starts["train"]))
        shares = np.pad(counts, (0, max(len(labels) - len(counts), 0)))[: len(labels)] / self.split["train"]
        gaps = self.has_gaps or self.cutting.drop > 0
        self.spec = SeriesSpec(window, columns, gaps, labels, tuple(shares.tolist()), self._layout())
        places = (part.astype(np.int64) for part in (self.label, *self.starts.values()))
        self.values_hash = digest(np.nan_to_num(self.rows), np.isnan(self.seen), window, self.names, *places)

    def _within(self, starts: NDArray) -> NDArray:
        """Which rows lie in these windows."""
        edges = np.zeros(len(self.rows) + 1, int)
        edges[starts] += 1
        edges[starts + self.window] -= 1
        return edges.cumsum()[:-1] > 0

    def _columns(self) -> tuple[Column, ...]:
        """Also sets `outline`, where the data is a user's, and `private`, where that cannot protect every record."""
        blurred = self.own and not self.cutting.exact_bounds
        self.records = records = self.owner[self.is_train] if self.whole_ids else np.flatnonzero(self.is_train)
        columns, outlines, exposed = [], [], not blurred or (len(self.longest) > 1 and not self.whole_ids)
        for name, values in zip(self.names, self.seen[self.is_train].T, strict=True):
            given, whose = values[~np.isnan(values)], records[~np.isnan(values)]
            knots = outline.outline(given, whose) if blurred else None
            exposed |= knots is None
            columns.append(
                _column(name, given) if knots is None else _column(name, given, knots, outline.common(given, whose))
            )
            if blurred:
                outlines.append(np.quantile(given, np.linspace(0, 1, outline.LEVELS)) if knots is None else knots)
        self.outline = np.column_stack(outlines) if blurred else None
        self.private = ("weights", "spec.json") * (self.own and exposed)
        return tuple(columns)

    def _layout(self) -> Layout:
        """An export has times only if they are true of every window, or merely count its steps."""
        layout, calendar, steps = self.source.layout, self.source.calendar, np.arange(self.window)
        if not (self.own or calendar):
            return layout
        if calendar:
            first, times = calendar.times[self.starts["train"]], calendar.times[self.starts["train"][0] + steps]
            if (first == first[0]).all() and np.isfinite(times).all():
                stamps = (times * 1e6).round().astype(np.int64).astype("datetime64[us]")
                shown = np.datetime_as_string(stamps, "auto") if calendar.dated else times
                return replace(layout, times={calendar.column: shown.tolist()}, dated=calendar.dated)
            if calendar.step == 1 and not calendar.dated and (origin := np.nanmin(calendar.times)) in (0, 1):
                return replace(layout, times={calendar.column: (origin + steps).tolist()})
        name = "synthetic_step" if "step" in self.names else "step"
        order = tuple(name if calendar and column == calendar.column else column for column in layout.order)
        return replace(layout, times={name: steps.tolist()}, order=order)

    def _measure(self) -> None:
        train = self.rows[self.is_train]
        if (empty := np.isnan(self.seen[self.is_train]).all(0)).any():
            raise UserError(
                f"'{self.names[empty.argmax()]}' has no value in the training rows. Leave it out with data.features=."
            )
        self.mean = np.nanmean(train, 0)
        self.deviation = np.where(np.nanmax(train, 0) > np.nanmin(train, 0), np.nanstd(train, 0), 1)

    @cached_property
    def _as_seen(self) -> SeriesData:
        view = copy.copy(self)
        view.rows, view.has_gaps = self.seen, True
        view._measure()
        return view

    def for_scoring(self, split: Split) -> SeriesData:
        """Validation chooses the weights, so it too may know only what the model sees."""
        return self._as_seen if split == "validation" and self.cutting.drop else self

    @property
    def sample_count(self) -> int:
        """As many samples are scored as there are training windows, up to a bound on their memory."""
        fitting = max(MAX_SCORED_VALUES // (self.window * self.spec.features), MIN_SCORED)
        return min(self.split["train"], MAX_SCORED, fitting)

    def scored_starts(self, split: Split, limit: int | None = None) -> NDArray:
        return some(self.starts[split], min(limit or self.sample_count, self.sample_count))

    def cut(self, rows: NDArray, starts: NDArray) -> NDArray:
        return rows[starts[:, None] + np.arange(self.window)]

    def _filled(self, windows: NDArray) -> NDArray:
        parts = torch.as_tensor(windows).split(max(2**20 // windows[:1].size, 1))
        return torch.cat([interpolated(part, torch.as_tensor(self.mean)) for part in parts]).numpy()

    def at(self, starts: NDArray) -> NDArray:
        """The windows that begin at these rows: (N, T, D), in real units, with straight lines across any gaps."""
        return self._filled(self.cut(self.rows, starts)) if self.has_gaps else self.cut(self.rows, starts)

    def as_observed(self, samples: NDArray) -> NDArray:
        """Where the truth has gaps, samples get the gaps of training windows, and the same lines across them."""
        if not self.has_gaps:
            return samples
        starts = np.resize(self.scored_starts("train", len(samples)), len(samples))
        return self._filled(np.where(np.isnan(self.cut(self.rows, starts)), np.nan, samples))

    def windows(self, split: Split, limit: int | None = None) -> NDArray:
        """The split's windows in time order, or a fixed choice of them if there are more than are scored."""
        return self.at(self.scored_starts(split, limit))

    def labels_at(self, starts: NDArray) -> NDArray:
        return self.label[self.owner[starts]] if len(self.label) else np.zeros(len(starts), np.int64)

    def standardised(self, windows: NDArray) -> NDArray:
        return ((windows - self.mean) / self.deviation).astype(np.float32)

    def unit(self, windows: NDArray) -> NDArray:
        """The [0, 1] scale in which the published scores are taken."""
        low, high = (0, 1) if self.source.in_unit_scale else self.spec.bounds
        return ((windows - low) / np.where(high > low, high - low, 1)).astype(np.float32)

    @override
    def train(self, device: torch.device) -> Windows:
        parts = (
            self.seen[self.is_train] if self.outline is None else self.seen[self.is_train].clip(*self.outline[[0, -1]]),
            (np.cumsum(self.is_train) - 1)[self.starts["train"]],
            self.labels_at(self.starts["train"]),
        )
        rows, starts, labels = (torch.as_tensor(part, device=device) for part in parts)
        private = () if self.outline is None else (self.outline, self.records)
        return Windows(rows, starts, self.window, labels, *(torch.as_tensor(part, device=device) for part in private))

    @override
    def describe(self) -> dict[str, str]:
        missing = np.isnan(self.rows)
        facts = self.source.facts | {
            "rows": f"{len(self.rows):,}",
            "features": f"{len(self.names)}: {listed(self.names)}",
        }
        if missing.any():
            worst = f"{self.names[missing.sum(0).argmax()]} lacks {missing.mean(0).max():.1%}"
            facts["gaps"] = f"{missing.mean():.1%} of the values, in {missing.any(1).sum():,} rows; {worst}"
        if self.cutting.drop:
            facts["dropped"] = f"{self.cutting.drop:.0%} of the time steps are hidden from the model"
        if self.spec.labels:
            facts["labels"] = ", ".join(self.spec.labels)
        facts["windows"] = f"of {self.window} steps: " + ", ".join(f"{n:,} {name}" for name, n in self.split.items())
        return facts | (dict(self._remarks()) if self.own else {})

    def _remarks(self) -> Iterator[tuple[str, str]]:
        """What a user should know of the rows that are not used, and of the values that are cut off."""
        if (short := self.longest < self.window).any():
            keeping = max(self.longest[short].min(), 2)
            yield (
                "too short",
                f"{short.sum():,} sequences are shorter than a window, and unused; "
                f"data.window={keeping} keeps {(self.longest[short] >= keeping).sum():,} of them",
            )
        used = self._within(np.concatenate(list(self.starts.values()))) | short[self.owner] | np.isnan(self.rows).all(1)
        if not used.all():
            yield "unused", f"{(~used).sum():,} rows lie in no whole window, between gaps or the ends of splits"
        if len(self.longest) > 1 and not self.whole_ids and self.cutting.holdout:
            yield "split", f"by stretches of time, since fewer than {len(CYCLE)} ids are too few to hold some out"
        low, high = self.spec.bounds
        if (beyond := ((self.seen[self.is_train] < low) | (self.seen[self.is_train] > high)).mean(0)).max() > 0.02:
            yield (
                "bounds",
                f"no bound is one record's value, which cuts off {beyond.max():.0%} of "
                f"{self.names[beyond.argmax()]}; data.exact_bounds=true keeps all",
            )
        lows = np.nanmin(self.rows, 0).tolist()
        if codes := [low for low in lows if low < 0 and (lows.count(low) > 1 or low in (-99, -999, -9999))]:
            doubt = f"{codes[0]:g} is the lowest value of {lows.count(codes[0])} columns"
            yield "check", f"{doubt}. If it stands for a missing one, add data.missing={codes[0]:g}"


type SeriesTrial = Trial[SeriesData, NDArray]  # samples are (N, T, D), in real units


def _dropped(rows: NDArray, lengths: NDArray, window: int, share: float) -> NDArray:
    """As GT-GAN does: whole steps go, so many from each sequence of one window, or from all the rows of a long one."""
    if not share:
        return rows
    seen, random = rows.copy(), torch.Generator().manual_seed(DROP_SEED)
    for part in seen.reshape(len(lengths) if (lengths == window).all() else 1, -1, rows.shape[1]):
        part[torch.randperm(len(part), generator=random)[: int(share * len(part))].numpy()] = np.nan
    return seen


def _column(name: str, values: NDArray, knots: NDArray | None = None, common: NDArray | None = None) -> Column:
    """Samples keep the data's decimals, or as many as resolve a ten-millionth of its range.

    With an outline, the bounds are its ends, and only `common` values are codes.
    """
    distinct = np.unique(values)
    low, high = map(float, (distinct if knots is None else knots)[[0, -1]])
    finest = max(7 - math.floor(math.log10(high - low or 1.0)), 1)
    decimals = next((d for d in range(finest) if np.array_equal(distinct.round(d), distinct)), finest)
    codes = distinct if common is None else common
    are_codes = len(distinct) <= min(MAX_CODES, len(values) // 10) and np.isin(values, codes).mean() > 0.9
    if knots is not None:
        low, high = round(low, decimals), round(high, decimals)
    return Column(name, low, high, decimals, tuple(codes.tolist()) if are_codes else ())
