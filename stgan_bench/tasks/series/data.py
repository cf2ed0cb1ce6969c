"""Series cut into windows and split."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Literal, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveFloat

from stgan_bench.contracts import SPLITS, Dataset, Split, Trial
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.nn.gaps import interpolated
from stgan_bench.nn.settings import Fraction
from stgan_bench.nn.subset import some
from stgan_bench.sources.splits import CYCLE, by_id, by_stretch
from stgan_bench.sources.timelines import Calendar, Timeline
from stgan_bench.tasks.series import lengths
from stgan_bench.tasks.series.days import whole_days
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.encoding.categories import OTHER
from stgan_bench.tasks.series.outline import RECORDS
from stgan_bench.tasks.series.training import Training
from stgan_bench.tasks.series.windows import Layout, SeriesSpec, Windows

WINDOWS_PER_STRETCH, MAX_LABELS = 4, 100
MIN_SCORED, MAX_SCORED, MAX_SCORED_VALUES = 256, 20_000, 16_000_000
MAX_FEATURES, MAX_WINDOW_VALUES = 1000, 250_000
MIN_HELD_OUT = 4  # windows in any split
DROP_SEED = 56789  # GT-GAN's


class Cutting(BaseModel):
    window: Annotated[int, Field(ge=2)] | None = None  # by default 24, or the sequences' own length
    whole_days: bool = False
    rate: PositiveFloat | None = None  # steps in a second
    holdout: bool = True
    split: Annotated[int, Field(ge=0, lt=20)] = 0  # shifts the cycle by half stretches
    drop: Fraction = 0.0  # the share of time steps hidden from the model
    gaps: Literal["keep", "skip"] = "keep"  # windows in which values are really missing
    exact_bounds: bool = False  # of own data: see `outline`
    encode: bool = False  # see `encoding`. The next two need it
    rules: bool | list[str] = False
    calendar: bool = False


class SeriesData(Dataset):
    """Rows in time order. Each belongs to a stretch and to one split, and no window leaves its split.

    `rows` is the truth, with NaN where there is none. `seen` is what a model may know of it.
    """

    def __init__(self, source: Timeline, cutting: Cutting) -> None:
        source = whole_days(source, cutting.window) if cutting.whole_days else source
        self.rate = cutting.rate or source.rate or _rate_of(source.calendar)
        self.cutting, self.own, self.true_lengths = cutting, source.own, source.lengths
        whole = lengths.window_for(source, cutting.window) if cutting.encode else None
        self.window = window = whole or cutting.window or source.window
        self.uneven = bool(whole and (source.lengths != whole).any())  # then each sequence is padded to one window
        source = _with_common_labels(source) if cutting.encode else source
        self.source = source = lengths.padded(source, window) if self.uneven else source
        self.rows, self.names, sizes = source.rows, source.names, source.lengths
        if len(self.names) > MAX_FEATURES or window * len(self.names) > MAX_WINDOW_VALUES:
            raise UserError(
                f"{len(self.names):,} features in windows of {window:,} are past the limits: "
                f"{MAX_FEATURES:,} features, "
                f"and {MAX_WINDOW_VALUES:,} values in a window."
            )
        self.particulars = [
            part for part in (source.ids, source.calendar.times if source.calendar else None) if part is not None
        ] + [cells.codes for cells in source.texts.values()]
        self.piece = np.repeat(np.arange(len(sizes)), sizes)
        self.owner = np.zeros(len(self.rows), int) if source.owners is None else source.owners[self.piece]
        self.label_names, self.label = np.unique([] if source.labels is None else source.labels, return_inverse=True)
        if source.labels is not None and not 2 <= (count := len(self.label_names)) <= MAX_LABELS:
            raise UserError(f"'{source.layout.label}' has {count:,} different labels; 2 to {MAX_LABELS} are possible.")
        self.seen = _dropped(self.rows, sizes, window, cutting.drop)
        self.longest = np.zeros(self.owner.max() + 1, int)  # each id's longest piece
        np.maximum.at(self.longest, self.owner[np.cumsum(sizes) - 1], sizes)
        self.whole_ids = (self.longest >= window).sum() >= len(CYCLE)  # there are enough to deal them out
        if source.roles is not None:
            if cutting.split or window != source.window:
                raise UserError(f"This data has a split of its own, and windows of {source.window} steps.")
            role = source.roles
        elif self.whole_ids:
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
        self.training = training = Training(self)
        self.private = ("weights", "spec.json") * (self.own and training.exposes) + ("samples",) * training.exports_ids
        labels, counts = tuple(map(str, self.label_names)), np.bincount(self.labels_at(self.starts["train"]))
        shares = np.pad(counts, (0, max(len(labels) - len(counts), 0)))[: len(labels)] / self.split["train"]
        self.spec = SeriesSpec(
            window,
            training.columns,
            self.has_gaps or self.cutting.drop > 0,
            labels,
            tuple(shares.tolist()),
            layout := self._layout(),
            self.source.calendar.column if self.source.calendar else "",
            None if layout.dated else training.dates,
            training.memory,
            training.encoded.encoding if training.encoded else None,
            whole_days=self.cutting.whole_days,
            gaps_may_be_filled=self.cutting.encode and not self.cutting.drop,
        )
        places = (part.astype(np.int64) for part in (self.label, *self.starts.values()))
        rate = filter(None, [self.cutting.rate])
        self.values_hash = digest(np.nan_to_num(self.rows), np.isnan(self.seen), window, self.names, *places, *rate)

    def _within(self, starts: NDArray) -> NDArray:
        """Which rows lie in these windows."""
        edges = np.zeros(len(self.rows) + 1, int)
        edges[starts] += 1
        edges[starts + self.window] -= 1
        return edges.cumsum()[:-1] > 0

    def _layout(self) -> Layout:
        """An export has times only if they are true of every window, or merely count its steps."""
        layout, calendar, steps = self.source.layout, self.source.calendar, np.arange(self.window)
        if not (self.own or calendar):
            return layout
        if calendar and not calendar.events:
            starts = self.starts["train"]
            each = self.cut(calendar.times, starts[: len(starts) * (np.ptp(calendar.times[starts]) == 0) or 1])
            times, holders = np.fmax.reduce(each), np.isfinite(each).sum(0).min()  # any one may be short
            if (
                len(each) > 1
                and (times == np.fmin.reduce(each)).all()
                and (calendar.step or holders >= min(RECORDS, len(each)))
            ):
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

    def filled(self, windows: NDArray) -> NDArray:
        parts = torch.as_tensor(windows).split(max(2**20 // windows[:1].size, 1))
        return torch.cat([interpolated(part, torch.as_tensor(self.mean)) for part in parts]).numpy()

    def at(self, starts: NDArray) -> NDArray:
        """The windows that begin at these rows: (N, T, D), in real units, with straight lines across any gaps."""
        return self.filled(self.cut(self.rows, starts)) if self.has_gaps else self.cut(self.rows, starts)

    def as_observed(self, samples: NDArray) -> NDArray:
        """Where the truth has gaps, samples get the gaps of training windows, and the same lines across them."""
        if not self.has_gaps:
            return samples
        starts = np.resize(self.scored_starts("train", len(samples)), len(samples))
        return self.filled(np.where(np.isnan(self.cut(self.rows, starts)), np.nan, samples))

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

    def sequences(self, starts: NDArray) -> Sequences:
        """The windows that begin at these rows, with all that an export has beside their numbers."""
        found, encoding, source = {"samples": self.at(starts)}, self.spec.encoding, self.source
        found |= {"labels": self.labels_at(starts)} if self.spec.labels else {}
        if self.spec.dates and source.calendar:
            found["times"] = self.training.times[starts, None] + self.spec.dates.step * np.arange(self.window)
        if not encoding:
            return found
        if encoding.categories:
            found["categories"] = self.cut(self.training.category_codes, starts)
        if encoding.absences:
            found["missing"] = np.isnan(self.cut(self.rows, starts)) & self.cut(self.present, starts)[..., None]
        if encoding.uneven:
            found["lengths"] = self.true_lengths[self.piece[starts]].clip(max=self.window)
        if encoding.events and source.calendar:
            found["times"] = np.fmax.accumulate(self.cut(source.calendar.local, starts), 1)
        return found

    @cached_property
    def unpadded(self) -> NDArray:
        return (
            np.arange(len(self.rows)) % self.window < self.true_lengths[self.piece] if self.uneven else self.piece >= 0
        )

    @cached_property
    def present(self) -> NDArray:
        """The steps for which the file has a row."""
        return ~np.isnan(self.source.calendar.times) if self.source.calendar else self.unpadded

    @override
    def train(self, device: torch.device) -> Windows:
        return self.training.windows(device)

    @override
    def describe(self) -> dict[str, str]:
        missing = np.isnan(self.rows[self.unpadded])
        facts = self.source.facts | {
            "rows": f"{len(missing):,}",
            "features": f"{len(self.names)}: {listed(self.names)}",
        }
        if missing.any():
            worst = f"{self.names[missing.sum(0).argmax()]} lacks {missing.mean(0).max():.1%}"
            facts["gaps"] = f"{missing.mean():.1%} of the values, in {missing.any(1).sum():,} rows; {worst}"
        if self.cutting.drop:
            facts["dropped"] = f"{self.cutting.drop:.0%} of the time steps are hidden from the model"
        if self.spec.labels:
            facts["labels"] = ", ".join(self.spec.labels)
        facts |= self.training.describe()
        facts["windows"] = f"of {self.window} steps: " + ", ".join(f"{n:,} {name}" for name, n in self.split.items())
        return facts | (dict(self._remarks()) if self.own else {})

    def _remarks(self) -> Iterator[tuple[str, str]]:
        """What a user should know of the rows that are not used, and of the values that are cut off."""
        if self.uneven:
            cut = f"; {(self.true_lengths > self.window).sum():,} longer ones are cut"
            yield (
                "lengths",
                "each sequence is one window, with its own length" + cut * bool(self.true_lengths.max() > self.window),
            )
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


def _rate_of(calendar: Calendar | None) -> float | None:
    """A series with several steps in a second is a signal."""
    return 1 / calendar.step if calendar and calendar.dated and calendar.step and calendar.step < 1 else None


def _with_common_labels(source: Timeline) -> Timeline:
    """A rare label would name its ids. With too few ids for any to be common, the run is private instead."""
    if source.labels is None or not source.own or len(source.labels) < len(CYCLE):
        return source
    names, which, counts = np.unique(source.labels, return_inverse=True, return_counts=True)
    if not (rare := counts[which] < RECORDS).any():
        return source
    if (counts >= RECORDS).sum() + (rare.sum() >= RECORDS) < 2:
        raise UserError(f"'{source.layout.label}' cannot be a label: too few of its values belong to {RECORDS} ids.")
    labels = np.where(rare, OTHER if rare.sum() >= RECORDS else names[counts.argmax()], source.labels)
    pooled = {"rare labels": f"{(counts < RECORDS).sum():,} are pooled, since fewer than {RECORDS} ids have each"}
    return replace(source, labels=labels, facts=source.facts | pooled)


def _dropped(rows: NDArray, lengths: NDArray, window: int, share: float) -> NDArray:
    """As GT-GAN does: whole steps go, so many from each sequence of one window, or from all the rows of a long one."""
    if not share:
        return rows
    seen, random = rows.copy(), torch.Generator().manual_seed(DROP_SEED)
    for part in seen.reshape(len(lengths) if (lengths == window).all() else 1, -1, rows.shape[1]):
        part[torch.randperm(len(part), generator=random)[: int(share * len(part))].numpy()] = np.nan
    return seen
