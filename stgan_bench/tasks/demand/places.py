"""Series at places, split in time: road sensors, meters, prices, or the columns of any table."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveInt
from scipy import sparse

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Names
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.nn.subset import some
from stgan_bench.sources.timelines import Timeline
from stgan_bench.sources.timelines.places import DAY, WEEK, Pace, Places
from stgan_bench.tasks.demand.data import FrameData
from stgan_bench.tasks.demand.timeline import CALENDAR_FEATURES, Spec, calendar_at

MAX_PLACES, NEIGHBOURS = 10_000, 5
SCORED_VALUES = {"validation": 10_000_000, "test": 40_000_000}  # past these, evenly spread targets are scored
USUAL_LOOKBACK, LONGEST_CYCLE, DEAD_STEPS = 24, 1008, 12


class Ahead(BaseModel):
    horizon: PositiveInt
    lookback: PositiveInt | None
    inside: bool
    draws: PositiveInt
    holidays: list[date]
    target: Names
    known: Names
    graph: Path | None
    one_unit: bool


@dataclass(frozen=True, kw_only=True)
class PlaceSpec(Spec):
    names: list[str]
    targets: list[int]
    non_negative: list[bool]
    means: list[float]
    one_unit: bool
    whole: bool
    known: dict[str, tuple[float, float]]  # the columns that are known ahead, each with its mean and deviation
    own_known: list[list[int]]  # for each place, those of its id
    precise: bool  # its values are too large for their steps to fit a float32
    time_column: str
    pace: Pace
    seasons: tuple[int, ...]
    weekdays: bool  # False if training has too few weeks to tell them apart
    links: list[tuple[int, int, float]]
    daily_edges: list[tuple[int, int, int]]  # a slot, and two places

    @property
    @override
    def cycles(self) -> tuple[int, ...]:
        return self.seasons

    @override
    def graph(self) -> sparse.csr_array:
        i, j, weights = np.array(self.links).reshape(-1, 3).T
        upper = sparse.csr_array((weights, (i.astype(int), j.astype(int))), (self.places,) * 2)
        return upper + upper.T

    @property
    @override
    def scored(self) -> NDArray:
        return np.array(self.targets)

    @property
    @override
    def lowest(self) -> NDArray:
        return np.where(self.non_negative, 0, -np.inf).astype(np.float32)

    @property
    @override
    def calendar_size(self) -> int:
        return CALENDAR_FEATURES + len(self.known)

    @property
    @override
    def known_of(self) -> NDArray:
        return CALENDAR_FEATURES + np.array(self.own_known, np.int64).reshape(self.places, len(self.own_known[0]))

    @property
    @override
    def slots_a_day(self) -> int:
        return round(DAY / self.pace.step)

    @property
    @override
    def dtype(self) -> type[np.floating]:
        return np.float64 if self.precise else np.float32

    @property
    @override
    def has_one_unit(self) -> bool:
        return self.one_unit

    @property
    @override
    def is_whole(self) -> bool:
        return self.whole

    def calendar(self, times: NDArray, known: NDArray) -> NDArray:
        """Monthly data has the season where other data has the time of day."""
        features = np.zeros((len(times), CALENDAR_FEATURES), np.float32)
        if self.pace.dated:
            features = calendar_at(times / 365.2425 if self.pace.months else times, self.holidays)
            features[:, 4:-1] *= self.weekdays
            features[:, -1] *= not self.pace.months
        mean, deviation = np.array(list(self.known.values())).reshape(-1, 2).T
        return np.column_stack(
            [features, (carried_forward(known, mean) - mean) / np.where(deviation, deviation, np.inf)]
        ).astype(np.float32)

    def slots(self, times: NDArray) -> NDArray:
        """Counted so that equal remainders of a cycle are equal times of the day, the week or the year."""
        if self.pace.months:
            return times.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) // self.pace.months
        if opening := self.pace.opening:
            return (times // WEEK).astype(np.int64) * len(opening) + np.searchsorted(opening, times % WEEK)
        return np.floor(times / self.pace.step + 0.25).astype(np.int64)


def carried_forward(rows: NDArray, fallback: NDArray) -> NDArray:
    """Each gap takes the last value before it, so that nothing of the future is in it."""
    if not (missing := np.isnan(rows)).any():
        return rows
    latest = np.take_along_axis(rows, np.maximum.accumulate(~missing * np.arange(len(rows))[:, None]), 0)
    return np.where(np.isnan(latest), fallback, latest).astype(rows.dtype)


def observed_end(rows: NDArray) -> int:
    """Rows after the last observation are the future, of which only the known columns are given."""
    return int(np.flatnonzero(np.r_[True, ~np.isnan(rows).all(1)])[-1])


class PlaceData(FrameData):
    spec: PlaceSpec

    def __init__(self, source: Timeline, settings: Ahead) -> None:
        wide, self.own, self.facts, self.draws = Places.of(source), source.own, dict(source.facts), settings.draws
        self.private = ("weights", "samples", "spec.json") * self.own  # a forecast starts where the data stands
        is_known = wide.matching(settings.known, "data.known")
        is_target = (wide.matching(settings.target, "data.target") if settings.target else ~is_known)[~is_known]
        if len(set(np.bincount(wide.owners, is_known))) > 1:
            raise UserError("data.known takes a column's name, which holds for every id.")
        if not is_target.any() or len(is_target) > MAX_PLACES:
            raise UserError(f"There are {is_target.sum():,} series to forecast; 1 to {MAX_PLACES:,} are possible.")
        names, end = np.array(wide.names)[~is_known].tolist(), observed_end(wide.rows[:, ~is_known])
        every_time = np.arange(len(wide.rows), dtype=float) if wide.times is None else wide.times
        exact, self.times = wide.rows[:end, ~is_known], every_time[:end]
        precise = _needs_float64(exact[: end * 7 // 10])
        self.values = exact if precise else exact.astype(np.float32)
        calendar, known = source.calendar, wide.rows[:, is_known]
        pace = Pace.of(calendar)
        cycles = _cycles(pace, end * 7 // 10)
        fitting = [cycle + 1 for cycle in cycles if cycle <= min(LONGEST_CYCLE, end // 8)]
        lookback = settings.lookback or max([min(USUAL_LOOKBACK, max(end // 8, 2)), *fitting])
        self._split(lookback, settings, is_target)

        train = self.values[: self.train_end]
        if (empty := np.isnan(wide.rows[: self.train_end]).all(0)).any():
            raise UserError(f"'{wide.names[empty.argmax()]}' has no value in the first 70% of the time, which trains.")
        mean, deviation = np.nanmean(train, 0, np.float64), np.nanstd(train, 0, np.float64)
        self.frames = carried_forward(self.values, mean)
        moments = np.column_stack(
            [np.nanmean(known[: self.train_end], 0), np.nanstd(known[: self.train_end], 0).round(12)]
        )
        self.spec = spec = PlaceSpec(
            shape=(len(names),),
            lookback=lookback,
            horizon=settings.horizon,
            holidays=list(map(str, settings.holidays)),
            names=names,
            targets=np.flatnonzero(is_target).tolist(),
            non_negative=(np.nanmin(train, 0) >= 0).tolist(),
            means=mean.tolist(),
            one_unit=settings.one_unit or len(set(np.array(wide.features)[~is_known])) == 1,
            whole=not np.nan_to_num(train[:, is_target] % 1).any(),
            known=dict(zip(np.array(wide.names)[is_known].tolist(), map(tuple, moments.tolist()), strict=True)),
            own_known=[np.flatnonzero(wide.owners[is_known] == owner).tolist() for owner in wide.owners[~is_known]],
            precise=precise,
            time_column=calendar.column if calendar else "step",
            pace=pace,
            seasons=cycles,
            weekdays=pace.step <= DAY and self.times[self.train_end] - self.times[0] >= 3 * WEEK,
            links=self._links(source, settings, names),
            daily_edges=[] if source.daily_edges is None else self._dated(source.daily_edges, pace),
        )
        self.slots, self.calendar = spec.slots(self.times), spec.calendar(self.times, known[:end])
        if pace.months:  # the times in gaps are only roughly known
            self.slots = self.slots[-1] + np.arange(1 - end, 1)
        if not (spec.one_unit or len(set(np.array(wide.features)[~is_known][is_target])) == 1):
            self.units = np.where(deviation > 0, deviation, 1)[is_target].astype(np.float32)
        recent = slice(end - lookback, end + spec.horizon)
        self.latest = {"frames": self.frames[recent], "times": every_time[recent], "known": known[recent]}
        self.origins = {digest(np.nan_to_num(source.rows)): f"from {self.cuts[2]}"}
        chosen = settings.model_dump(mode="json", exclude={"graph"})
        self.values_hash = digest(
            self.frames, np.isnan(self.values), self.calendar, chosen, spec.links * bool(settings.graph)
        )
        if texts := [name for name in source.texts if name not in self.facts.get("sequences", "")]:
            self.facts["text left out"] = listed(texts)

    def _split(self, lookback: int, settings: Ahead, is_target: NDArray) -> None:
        horizon, self.covered = settings.horizon, np.ones(len(self.values), bool)
        if len(self.values) >= 10:
            self.cut(lookback, horizon, settings.inside)
            observed = np.r_[0, np.cumsum(~np.isnan(self.values[:, is_target]).all(1))]
            for split, starts in self.targets.items():
                starts = starts[observed[starts + horizon] > observed[starts]]
                size = len(starts) * self.draws * horizon * int(is_target.sum())
                self.targets[split] = starts[:: size // SCORED_VALUES.get(split, size + 1) + 1]
        if len(self.values) < 10 or not self.count_targets():
            raise UserError(
                f"{len(self.values):,} steps are too few for data.horizon={horizon}: a tenth validate, so about "
                f"{10 * (horizon + lookback * settings.inside):,} are needed. Lower data.horizon."
            )

    def _dated(self, edges: NDArray, pace: Pace) -> list[tuple[int, int, int]]:
        return [(round(self.times[row] / pace.step), i, j) for row, i, j in edges.tolist()]

    def _links(self, source: Timeline, settings: Ahead, names: list[str]) -> list[tuple[int, int, float]]:
        if settings.graph:
            from stgan_bench.sources.graphs import between

            graph, how = between.read(settings.graph, names), f"from {settings.graph.name}"
        elif source.graph is not None and len(source.graph) == len(names):
            graph, how = sparse.csr_array(source.graph), "the data's own"
        else:
            others, correlations = best_correlated(self.frames[: self.train_end], NEIGHBOURS)
            rows = np.arange(len(names)).repeat(others.shape[1])
            graph = sparse.csr_array((correlations.clip(0).round(3).ravel(), (rows, others.ravel())), (len(names),) * 2)
            how = f"each series with the {others.shape[1]} that correlate best with it in training"
        upper = sparse.triu(graph.maximum(graph.T), 1).tocoo()
        self.facts["graph"] = f"{upper.nnz:,} links, {how}"
        return list(zip(upper.row.tolist(), upper.col.tolist(), upper.data.tolist(), strict=True))

    @override
    def shown_times(self, rows: NDArray) -> NDArray:
        return self.spec.pace.shown(self.times[rows])

    @override
    def describe(self) -> dict[str, str]:
        spec, missing = self.spec, np.isnan(self.values)
        facts = self.facts | {
            "series": f"{spec.places:,}, of {len(self.values):,} steps",
            "forecast": listed([spec.names[place] for place in spec.targets], 12),
            "targets": f"{self.said_targets()}, after {spec.lookback} steps",
            "scores": "in each column's deviations" if np.ndim(self.units) else "in the data's units",
        }
        if still := [name for name, (_, deviation) in spec.known.items() if not deviation]:
            facts["not learnt"] = f"{listed(still, 5)}, which never changes in the training split"
        facts |= {"known ahead": listed(list(spec.known))} if spec.known else {}
        facts |= {"gaps": f"{missing.mean():.1%} of the values, which are not scored"} if missing.any() else {}
        if dead := [spec.names[place] for place in spec.targets if _looks_dead(self.values[:, place])]:
            facts["check"] = f"runs of zeros look like a dead sensor in {listed(dead, 5)}. If so, add data.missing=0"
        return facts


def _needs_float64(rows: NDArray) -> bool:
    steps = np.nan_to_num(np.abs(np.diff(rows, axis=0)))
    usual = steps.sum(0) / (steps > 0).sum(0).clip(min=1)
    return bool(((usual > 0) & (usual < 1e-5 * np.nan_to_num(np.abs(rows)).max(0, initial=0))).any())


def _cycles(pace: Pace, steps: int) -> tuple[int, ...]:
    """Those of a day, a week and a year that the training steps hold at least twice."""
    days = len({time // DAY for time in pace.opening})
    if pace.months:
        lengths = [12 / pace.months]
    elif pace.opening:
        lengths = [len(pace.opening) / days, len(pace.opening)]
    else:
        lengths = [DAY / pace.step, WEEK / pace.step] * (pace.dated and not pace.days)
    return tuple(int(length) for length in lengths if 2 <= length <= steps / 2 and not length % 1)


def best_correlated(rows: NDArray, count: int) -> tuple[NDArray, NDArray]:
    """(N, count) each: for each column, the others that correlate best with it, and by how much."""
    x = some(rows, 4000).astype(np.float32)
    x = (x - x.mean(0)) / (x.std(0) * np.sqrt(len(x)) + 1e-9)
    correlations = x.T @ x
    np.fill_diagonal(correlations, -2)
    count = min(count, x.shape[1] - 1)
    others = np.array([np.argsort(-row.round(4), kind="stable")[:count].copy() for row in correlations])
    return others, np.take_along_axis(correlations, others, 1).astype(np.float64)


def _looks_dead(column: NDArray) -> bool:
    """A long run of zeros, in a series that otherwise stays well above zero."""
    edges = np.flatnonzero(np.diff(np.r_[False, column == 0, False]))
    others = column[np.nan_to_num(column) != 0]
    is_long = len(edges) and (edges[1::2] - edges[::2]).max() >= DEAD_STEPS
    return bool(is_long and 2 * len(others) > len(column) and np.quantile(others, 0.01) > 0.1 * np.median(others) > 0)
