"""The series task: how its samples are drawn, judged in words, and written out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Export, Model, Plot, Scores, Split, Task, copying, sampled
from stgan_bench.tasks.series import files
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.metrics import METRICS
from stgan_bench.tasks.series.metrics.distances import LIMITS
from stgan_bench.tasks.series.windows import SeriesSpec

CHUNK_STEPS = 24 * 512  # sampled at once


def generate(model: Model, spec: SeriesSpec, n: int) -> Iterator[NDArray]:
    """`n` windows in chunks, each rounded and clipped as the training data is."""
    size, shape = max(CHUNK_STEPS // spec.window, 1), (spec.window, spec.features)
    for done in range(0, n, size):
        count = min(size, n - done)
        yield spec.conform(sampled(model, count, None, shape))


class Series(Task[SeriesData, NDArray]):
    name = "series"
    spec_type = SeriesSpec
    metrics = METRICS
    default_samples = 1000
    rank_by = "distance"
    guards = ("copy_rate",)

    def draw(self, model: Model, data: SeriesData, split: Split) -> NDArray:
        count = min(LIMITS[split] or data.sample_count, data.sample_count)
        return np.concatenate(list(generate(model, data.spec, count)))

    def real(self, data: SeriesData, split: Split) -> NDArray:
        return data.windows(split)

    def read_samples(self, data: SeriesData, path: Path) -> NDArray:
        return files.read_samples(data, path)

    def export(self, model: Model, spec: SeriesSpec, request: Export) -> None:
        files.write_windows(request.out, spec, request.n, generate(model, spec, request.n))

    def export_splits(self, data: SeriesData, folder: Path) -> None:
        for split in SPLITS:
            starts = data.starts[split]
            for suffix in (".npy", ".csv") if len(starts) else ():
                chunks = map(data.at, np.array_split(starts, len(starts) // 512 + 1))
                files.write_windows(folder / f"{split}{suffix}", data.spec, len(starts), chunks)

    def plots(self, data: SeriesData, samples: NDArray) -> Iterator[Plot]:
        from stgan_bench.tasks.series.plots import plots

        return plots(data, samples)

    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        flags = copying(scores, real, "training windows")
        if "coverage" in scores and scores["coverage"] < 0.7 * real["coverage"]:
            flags["collapsed"] = (
                f"It has collapsed, or misses the data: its samples come near {scores['coverage']:.0%} of the "
                f"held-out windows, where real ones reach {real['coverage']:.0%}."
            )
        return flags


TASK = Series()
