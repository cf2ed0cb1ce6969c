"""The demand task: forecasts for whole splits, and as a table of quantiles."""

from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Forecast, Model, Split, Task, sampled
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_counts
from stgan_bench.sources.forecasts import read_draws
from stgan_bench.sources.trips import Tiling
from stgan_bench.tasks.demand.data import GridData
from stgan_bench.tasks.demand.metrics import METRICS
from stgan_bench.tasks.demand.timeline import GridSpec, history

CHUNK_CELLS, QUANTILES = 50_000, (5, 10, 25, 50, 75, 90, 95)


def forecast(model: Model, spec: GridSpec, past: NDArray, slots: NDArray, draws: int) -> NDArray:
    seen = history(spec, past, slots, model.device)
    return sampled(model, draws, seen, (len(slots), spec.horizon, *spec.shape)).clip(0).round(3).astype(np.float32)


def _latest(spec: GridSpec, request: Forecast) -> tuple[NDArray, int]:
    """The last frames, and the slot after them. An array is taken to follow on from the data."""
    path, frames, next_slot = request.input, request.latest["frames"], int(request.latest["next_slot"])
    if path and is_array_file(path):
        new = read_counts(path, "frames")
        if new.shape[1:] != spec.shape:
            raise UserError(
                f"{path.name} has shape {new.shape}; expected the slots after the data's, each {spec.shape}."
            )
        frames, next_slot = np.concatenate([frames, new]), next_slot + len(new)
    elif path:
        if not (spec.grid and spec.dialect):
            raise UserError(
                "This run was not made from trips, so input= takes an .npy array of the slots that follow its data."
            )
        from stgan_bench.sources.trips.counting import Trips

        with Trips(
            path, Tiling(columns=list(spec.columns), count=spec.count), spec.dialect, spec.centres, spec.grid
        ) as trips:
            counted = trips.slot_flows(spec.minutes)
        next_slot = int(trips.days[0]) * spec.per_day + len(counted.counts)
        frames = counted.counts[np.flatnonzero(np.r_[True, ~np.asarray(counted.covered)])[-1] :]
    if len(frames) < spec.lookback:
        raise UserError(
            f"A forecast needs the last {spec.lookback // spec.per_day} days whole: give them with input=FILE."
        )
    return frames[-spec.lookback :].astype(np.float32), next_slot


class Demand(Task[GridData, NDArray]):
    name = "demand"
    data_type, spec_type = GridData, GridSpec
    metrics = METRICS
    default_samples = 200
    rank_by = "crps"
    smaller = "data.draws, data.horizon, or the tiles and slots"
    request_type = Forecast

    @override
    def draw(self, model: Model, data: GridData, split: Split) -> NDArray:
        spec, targets = data.spec, data.targets[split]
        size = max(CHUNK_CELLS // (data.draws * spec.shape[1] * spec.shape[2]), 1)
        parts = [
            forecast(
                model, spec, data.frames[part[:, None] + np.arange(-spec.lookback, 0)], data.slots[part], data.draws
            )
            for part in np.split(targets, range(size, len(targets), size))
        ]
        return np.concatenate(parts, 1)

    @override
    def real(self, data: GridData, split: Split) -> NDArray:
        return data.truth(split)[None]

    @override
    def read_samples(self, data: GridData, path: Path) -> NDArray:
        shape = (data.draws, data.split["test"], data.spec.horizon, *data.spec.shape)
        draws = read_draws(path, shape, "draws, test targets, steps ahead, channels, rows, columns")
        return draws.clip(0).astype(np.float32)

    @override
    def export(self, model: Model, spec: GridSpec, request: Forecast) -> None:
        from stgan_bench.io.export import TABLES, file_kind, write_array, write_table

        past, slot = _latest(spec, request)
        chunks = (forecast(model, spec, past[None], np.array([slot]), count)[:, 0] for _, count in request.chunks(100))
        if file_kind(request.out, *TABLES, ".npy") == ".npy":
            write_array(request.out, request.n, chunks)
            return
        draws = np.concatenate(list(chunks)).reshape(request.n, -1).astype(np.float64)
        step, channel, row, column = np.indices((spec.horizon, *spec.shape)).reshape(4, -1)
        table = {
            "time": spec.times(slot + step).astype("datetime64[s]"),
            "channel": channel,
            "row": row,
            "column": column,
        }
        if spec.grid:
            west, south, east, north = spec.grid.bounds()[row * spec.shape[2] + column].T
            table["channel"] = np.array(["outflow", "inflow"])[channel]
            table |= {"latitude": ((south + north) / 2).round(6), "longitude": ((west + east) / 2).round(6)}
        names = [f"q{level:02}" for level in QUANTILES]
        quantiles = dict(zip(names, np.percentile(draws, QUANTILES, 0).round(3), strict=True))
        write_table(request.out, [table | {"mean": draws.mean(0).round(3)} | quantiles])

    @override
    def export_splits(self, data: GridData, folder: Path) -> None:
        from stgan_bench.io.export import write_array, write_table

        for name, frames in (("frames", data.frames), ("train", data.frames[: data.train_end])):
            write_array(folder / f"{name}.npy", len(frames), [frames])
        for split in SPLITS:
            times = data.spec.times(data.slots[data.targets[split]]).astype("datetime64[s]")
            write_table(folder / f"{split}_targets.csv", [{"frame": data.targets[split], "time": times}])


TASK = Demand()
