"""The mobility task: days as whole, non-negative counts, and as edge lists."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench import events
from stgan_bench.contracts import Export, Model, Scores, Split, Task, copying, sampled
from stgan_bench.io.atomic import write_text
from stgan_bench.nn.subset import some
from stgan_bench.sources.stacks import read_stack, write_stack
from stgan_bench.tasks.mobility.data import CityData
from stgan_bench.tasks.mobility.days import CitySpec
from stgan_bench.tasks.mobility.metrics import DAYS, METRICS

COLUMNS = ("sample", "origin", "destination", "trips")


def _counts(days: NDArray) -> NDArray:
    return days.round().clip(0, 2**31 - 1).astype(np.int32)


def _write(path: Path, spec: CitySpec, count: int, chunks: Iterable[NDArray]) -> None:
    write_stack(path, count, chunks, COLUMNS, spec.places)


def _geojson(spec: CitySpec) -> str:
    shapes = [
        {"type": "Point", "coordinates": [w, s]}
        if spec.names
        else {"type": "Polygon", "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]]}
        for w, s, e, n in spec.bounds or []
    ]
    features = [
        {"type": "Feature", "properties": {"tile": place}, "geometry": shape}
        for place, shape in zip(spec.places.tolist(), shapes, strict=True)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


class Mobility(Task[CityData, NDArray]):
    name = "mobility"
    data_type, spec_type = CityData, CitySpec
    metrics = METRICS
    default_samples = DAYS
    rank_by = "distance"
    smaller = "the tiles, with data.tile_metres or data.area"
    guards = ("copy_rate",)

    @override
    def draw(self, model: Model, data: CityData, split: Split) -> NDArray:
        return _counts(sampled(model, DAYS, None, (data.spec.tiles,) * 2))

    @override
    def real(self, data: CityData, split: Split) -> NDArray:
        return some(data.days[split], DAYS)

    @override
    def read_samples(self, data: CityData, path: Path) -> NDArray:
        return _counts(read_stack(path, DAYS, COLUMNS, data.spec.places))

    @override
    def export(self, model: Model, spec: CitySpec, request: Export) -> None:
        chunks = (_counts(sampled(model, count, None, (spec.tiles,) * 2)) for _, count in request.chunks(DAYS))
        tiles = request.beside(".tiles.geojson")
        _write(request.out, spec, request.n, chunks)
        if spec.bounds:
            write_text(tiles, _geojson(spec))
            events.note(f"The tiles are in {tiles}")

    @override
    def export_splits(self, data: CityData, folder: Path) -> None:
        for split, days in data.days.items():
            for suffix in (".npy", ".csv"):
                _write(folder / f"{split}{suffix}", data.spec, len(days), [days])
        if data.spec.bounds:
            write_text(folder / "tiles.geojson", _geojson(data.spec))

    @override
    def is_small(self, data: CityData) -> bool:
        return data.spec.tiles <= 150

    @override
    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        return copying(scores, real, "training days")


TASK = Mobility()
