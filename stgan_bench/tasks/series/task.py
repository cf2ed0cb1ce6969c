"""The series task: how its samples are drawn, judged in words, and written out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Model, Scores, Split, Task
from stgan_bench.tasks.series import files, verdict
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.export import SeriesExport, export
from stgan_bench.tasks.series.metrics import METRICS, classes, long
from stgan_bench.tasks.series.metrics.distances import LIMITS
from stgan_bench.tasks.series.sampling import Sampler, joined, picked
from stgan_bench.tasks.series.windows import SeriesSpec


class Series(Task[SeriesData, Any]):
    name = "series"
    data_type, spec_type = SeriesData, SeriesSpec
    metrics = METRICS
    default_samples = 1000
    rank_by = "distance"
    smaller = "data.window or data.features"
    guards = ("copy_rate",)
    request_type = SeriesExport

    @override
    def for_model(self, spec: SeriesSpec) -> SeriesSpec:
        return spec.encoded

    @override
    def usual_count(self, conditions: Mapping[str, Any]) -> int:
        return 1 if conditions.keys() & {"length", "input"} else self.default_samples

    @override
    def draw(self, model: Model, data: SeriesData, split: Split) -> NDArray | Sequences:
        """With labels, sample k is asked to have that of the k-th scored training window, if the model can be."""
        starts, encoding = data.scored_starts("train", LIMITS[split]), data.spec.encoding
        asked = data.spec.labels and not model.can.invents_labels and (model.can.labels or not encoding)
        drawn = joined(Sampler(model, data.spec).windows(len(starts), data.labels_at(starts) if asked else None))
        if "lengths" in drawn:  # each is scored with the end of a training window, so give it one of its own length
            ranks = np.argsort(np.argsort(data.true_lengths[data.piece[starts]], kind="stable"))
            drawn = picked(drawn, np.argsort(drawn["lengths"], kind="stable")[ranks])
        drawn["samples"] = data.for_scoring(split).as_observed(drawn["samples"])
        drawn = drawn if encoding else {"samples": drawn["samples"]}
        if model.can.varies and data.spec.labels:
            drawn["variants"] = Sampler(model, data.spec).variants(classes.few_labelled(data).repeat(classes.ADDED))
        if encoding and split == "test" and model.can.any_length:
            count, steps, start = long.extent(data)
            drawn["long"] = Sampler(model, data.spec, start=start).long(count, steps)["samples"]
        return drawn if len(drawn) > 1 else drawn["samples"]

    @override
    def real(self, data: SeriesData, split: Split) -> NDArray | Sequences:
        found = data.sequences(data.scored_starts(split))
        found["samples"] = data.spec.conform(found["samples"])
        if not data.spec.encoding:
            return found["samples"]
        return found | ({"long": long.real(data)} if data.spec.memory else {})

    @override
    def read_samples(self, data: SeriesData, path: Path) -> Any:
        return files.read_samples(data, path)

    @override
    def too_few(self, data: SeriesData, samples: NDArray) -> str | None:
        if len(samples) >= data.sample_count:
            return None
        return (
            "It is not ranked: scores depend on the number of samples, "
            f"and it has {len(samples):,} of {data.sample_count:,}."
        )

    @override
    def export(self, model: Model, spec: SeriesSpec, request: SeriesExport) -> None:
        export(model, spec, request)

    @override
    def export_splits(self, data: SeriesData, folder: Path) -> None:
        """The training and validation windows are as a model sees them, gaps included."""
        for split in SPLITS:
            starts, rows = data.starts[split], data.rows if split == "test" else data.seen
            for suffix in (".npy", ".csv") if len(starts) else ():
                parts = np.array_split(starts, len(starts) // 512 + 1)
                chunks = (data.sequences(part) | {"samples": data.cut(rows, part)} for part in parts)
                files.write_sequences(folder / f"{split}{suffix}", data.spec, len(starts), chunks)

    @override
    def is_small(self, data: SeriesData) -> bool:
        values = data.window * data.spec.features
        return values <= 1500 and values * data.sample_count <= 12_000_000

    @override
    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        return verdict.flags(scores, real)

    @override
    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        return list(verdict.remarks(scores, real))


TASK = Series()
