"""The series task: how its samples are drawn, judged in words, and written out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, override

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Export, Model, Scores, Split, Task, copying, sampled
from stgan_bench.errors import UserError, unknown
from stgan_bench.tasks.series import files
from stgan_bench.tasks.series.data import SeriesData
from stgan_bench.tasks.series.files import Chunk
from stgan_bench.tasks.series.metrics import METRICS
from stgan_bench.tasks.series.metrics.distances import LIMITS
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec

CHUNK_STEPS = 24 * 512  # sampled at once


def generate(
    model: Model,
    spec: SeriesSpec,
    n: int,
    labels: NDArray | None,
    times: Sequence[float] | None = None,
    clip: bool = True,
) -> Iterator[Chunk]:
    """`n` windows in chunks, with the training data's decimals and range."""
    size, steps = max(CHUNK_STEPS // spec.window, 1), len(times) if times else spec.window
    for done in range(0, n, size):
        part = None if labels is None else labels[done : done + size]
        asked = Conditions(
            None if part is None else torch.as_tensor(part, device=model.device),
            torch.tensor(times, device=model.device) if times else None,
        )
        windows = sampled(model, min(size, n - done), asked, (steps, spec.features))
        yield Chunk(spec.conform(windows, clip), part)


@dataclass(frozen=True)
class SeriesExport(Export):
    label: str | None = None
    times: Sequence[float] | None = None
    clip: bool = True  # False lets values leave the training data's range


def _labels(model: Model, spec: SeriesSpec, request: SeriesExport) -> NDArray | None:
    """The one asked for, or a draw in the training data's proportions."""
    if not (names := model.can.labels):
        if request.label is not None:
            raise UserError("label= needs a GAN that was trained with model.conditioning=cgan, acgan or infogan.")
        return None
    if request.label is None:
        shares = torch.ones(len(names)) if model.can.invents_labels else torch.tensor(spec.label_shares)
        return shares.multinomial(request.n, replacement=True).numpy()
    if request.label not in names:
        raise unknown("label", request.label, names)
    return np.full(request.n, names.index(request.label))


class Series(Task[SeriesData, NDArray]):
    name = "series"
    data_type, spec_type = SeriesData, SeriesSpec
    metrics = METRICS
    default_samples = 1000
    rank_by = "distance"
    smaller = "data.window or data.features"
    guards = ("copy_rate",)
    request_type = SeriesExport

    @override
    def draw(self, model: Model, data: SeriesData, split: Split) -> NDArray:
        """With labels, sample k is asked to have that of the k-th scored training window."""
        starts, asked = data.scored_starts("train", LIMITS[split]), data.spec.labels and not model.can.invents_labels
        chunks = generate(model, data.spec, len(starts), data.labels_at(starts) if asked else None)
        return data.for_scoring(split).as_observed(np.concatenate([chunk.windows for chunk in chunks]))

    @override
    def real(self, data: SeriesData, split: Split) -> NDArray:
        return data.spec.conform(data.windows(split))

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
        if request.times is not None:
            if not model.can.times:
                raise UserError("times= needs a model in continuous time: gtgan.")
            if not request.times or not 0 <= min(request.times) <= max(request.times) <= spec.window - 1:
                raise UserError(f"times= counts in steps, from 0 to {spec.window - 1}, as in times=[0,0.5,1].")
            name = "step" if all(column.name != "step" for column in spec.columns) else "synthetic_step"
            spec = replace(spec, layout=replace(spec.layout, times={name: list(request.times)}, dated=False))
        if model.can.invents_labels:
            name = "code" if all(column.name != "code" for column in spec.columns) else "synthetic_code"
            spec = replace(spec, labels=model.can.labels, layout=replace(spec.layout, label=name))
        chunks = generate(model, spec, request.n, _labels(model, spec, request), request.times, request.clip)
        files.write_windows(request.out, spec, request.n, chunks)

    @override
    def export_splits(self, data: SeriesData, folder: Path) -> None:
        """The training and validation windows are as a model sees them, gaps included."""
        for split in SPLITS:
            starts, rows = data.starts[split], data.rows if split == "test" else data.seen
            for suffix in (".npy", ".csv") if len(starts) else ():
                parts = np.array_split(starts, len(starts) // 512 + 1)
                chunks = (Chunk(data.cut(rows, p), data.labels_at(p) if data.spec.labels else None) for p in parts)
                files.write_windows(folder / f"{split}{suffix}", data.spec, len(starts), chunks)

    @override
    def is_small(self, data: SeriesData) -> bool:
        values = data.window * data.spec.features
        return values <= 1500 and values * data.sample_count <= 12_000_000

    @override
    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        flags = copying(scores, real, "training windows")
        if "coverage" in scores and scores["coverage"] < 0.7 * real["coverage"]:
            flags["collapsed"] = (
                f"It has collapsed, or misses the data: its samples come near {scores['coverage']:.0%} of the "
                f"held-out windows, where real ones reach {real['coverage']:.0%}."
            )
        if "precision" in scores and scores["precision"] < real["precision"] / 2:
            flags["imprecise"] = (
                f"Many samples are unlike the data: {scores['precision']:.0%} lie near a held-out window, where "
                f"{real['precision']:.0%} of real ones do."
            )
        if lost := scores.get("lost_columns"):
            flags["lost column"] = f"It has lost {lost:.0f} of the features: they are constant, or out of range."
        return flags


TASK = Series()
