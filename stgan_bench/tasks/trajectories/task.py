"""The trajectory task: forecasts for whole splits, and as tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Export, Model, Plot, Split, Task, sampled
from stgan_bench.errors import UserError
from stgan_bench.io.forecasts import read_forecasts
from stgan_bench.tasks.trajectories.data import CrowdData
from stgan_bench.tasks.trajectories.metrics import METRICS, K
from stgan_bench.tasks.trajectories.scenes import CrowdSpec, origins, pack
from stgan_bench.tasks.trajectories.tracks import Recording, Scenes, read_recording

CHUNK = 8000  # pedestrians times draws, forecast at once


def forecast(model: Model, past: NDArray, sizes: NDArray, draws: int, steps: int) -> NDArray:
    """(draws, P, steps, 2). The model is handed the past alone."""
    ends, parts = np.cumsum(sizes), []
    for scenes in np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(ends * draws // CHUNK)) + 1):
        paths = past[ends[scenes[0]] - sizes[scenes[0]] : ends[scenes[-1]]]
        origin = origins(paths, sizes[scenes])
        history = pack(paths - origin, sizes[scenes], past.shape[1], model.device)
        parts.append(sampled(model, draws, history, (len(paths), steps, 2)) + origin)
    return np.concatenate(parts, 1).round(4)


def _rows(scenes: Scenes) -> dict[str, NDArray]:
    steps, (x, y) = scenes.frames.shape[1], scenes.paths.reshape(-1, 2).T
    who = {"scene": scenes.scene.repeat(steps), "pedestrian": scenes.pedestrians.repeat(steps)}
    return who | {"frame": scenes.frames.ravel(), "x": x, "y": y}


def _latest(recording: Recording, observed: int) -> dict[str, NDArray]:
    scenes = recording.scenes(observed, smallest=1)
    if not len(scenes.sizes) or scenes.frames[-1, -1] < recording.frame.max():
        raise UserError(f"Nobody in the input is seen in all of its last {observed} frames, which the model needs.")
    return scenes.last(observed)


class Trajectories(Task[CrowdData, NDArray]):
    name = "trajectories"
    spec_type = CrowdSpec
    metrics = METRICS
    default_samples = K
    rank_by = "ade_scene"
    smaller = "data.draws or data.predicted"
    conditions = ("input",)

    @override
    def draw(self, model: Model, data: CrowdData, split: Split) -> NDArray:
        scenes = data.scenes[split]
        return forecast(model, scenes.paths[:, : data.observed], scenes.sizes, data.draws, data.spec.predicted)

    @override
    def real(self, data: CrowdData, split: Split) -> NDArray:
        return data.scenes[split].paths[None, :, data.observed :]

    @override
    def read_samples(self, data: CrowdData, path: Path) -> NDArray:
        test = data.scenes["test"]
        rows = _rows(
            Scenes(test.paths[:, data.observed :], test.frames[:, data.observed :], test.pedestrians, test.sizes)
        )
        keys = {name: rows[name] for name in ("scene", "pedestrian", "frame")}
        shape = (data.draws, len(test.paths), data.spec.predicted, 2)
        return read_forecasts(path, shape, "draws, test pedestrians, steps, x and y", keys, ["x", "y"])

    @override
    def export(self, model: Model, spec: CrowdSpec, request: Export) -> None:
        from stgan_bench.io.export import write_table

        seen = request.latest
        if request.input:
            seen = _latest(read_recording(request.input, spec.dialect, spec.columns), spec.observed)
        past, names = seen["past"], seen["pedestrians"]
        frames = (seen["frames"][-1] + np.diff(seen["frames"])[-1] * np.arange(1, spec.predicted + 1)).round(6)

        def chunks() -> Iterator[dict[str, NDArray]]:
            for done, count in request.chunks(max(CHUNK // len(past), 1)):
                futures = forecast(model, past, np.array([len(past)]), count, spec.predicted)
                (draw, who, step), (x, y) = np.indices(futures.shape[:3]).reshape(3, -1), futures.reshape(-1, 2).T
                keys = {"scene": np.zeros(len(x), int), "pedestrian": names[who], "sample": done + draw}
                yield keys | {"frame": frames[step], "x": x, "y": y}

        write_table(request.out, chunks())

    @override
    def export_splits(self, data: CrowdData, folder: Path) -> None:
        from stgan_bench.io.export import write_table

        for split in SPLITS:
            write_table(folder / f"{split}.csv", [_rows(data.scenes[split])])

    @override
    def plots(self, data: CrowdData, samples: NDArray) -> Iterator[Plot]:
        from stgan_bench.tasks.trajectories.plots import plots

        return plots(data, samples)


TASK = Trajectories()
