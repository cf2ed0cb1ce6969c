"""Pedestrian scenes, split: ETH/UCY's five folds, a simulated crowd, and users' own recordings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, override

import numpy as np
import torch
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.contracts import SPLITS, Dataset, Split
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.io.paths import matching_files
from stgan_bench.tasks.trajectories.scenes import Crowd, CrowdSpec
from stgan_bench.tasks.trajectories.tracks import Recording, Scenes, read_recording

type Observed = Annotated[int, Field(ge=2)]
type Draws = Annotated[int, Field(ge=20)]


class CrowdData(Dataset):
    def __init__(
        self,
        recordings: Mapping[Split, Sequence[Recording]],
        observed: int,
        predicted: int,
        min_pedestrians: int,
        draws: int,
        dialect: Dialect | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        self.observed, self.draws = observed, draws
        self.scenes = {
            split: Scenes.joined([part.scenes(observed + predicted, min_pedestrians) for part in recordings[split]])
            for split in SPLITS
        }
        self.split = {split: len(scenes.sizes) for split, scenes in self.scenes.items()}
        for split, count in self.split.items():
            if not count:
                raise UserError(
                    f"The {split} split has no scene: each needs {min_pedestrians} or more pedestrians who stay for "
                    f"{observed + predicted} frames. Lower data.observed, data.predicted or data.min_pedestrians."
                )
        self.latest = self.scenes["test"].last(observed)
        self.spec = CrowdSpec(observed, predicted, dialect or Dialect(), list(columns))
        arrays = (part for scenes in self.scenes.values() for part in (scenes.paths, scenes.sizes.astype(np.int64)))
        self.values_hash = digest(observed, draws, *arrays)

    @override
    def train(self, device: torch.device) -> Crowd:
        return Crowd(self.scenes["train"].paths, self.scenes["train"].sizes, self.observed, device)

    @override
    def describe(self) -> dict[str, str]:
        counts: dict[str, str] = {
            split: f"{len(s.sizes):,} scenes, {len(s.paths):,} pedestrians" for split, s in self.scenes.items()
        }
        return {"steps": f"{self.observed} observed, {self.spec.predicted} predicted", **counts}


def in_time_order(recordings: Sequence[Recording]) -> dict[Split, Sequence[Recording]]:
    """Of each recording, 70% trains, 10% validates and 20% tests."""
    return dict(zip(SPLITS, zip(*(recording.split(0.7, 0.8) for recording in recordings), strict=True), strict=True))


class EthUcy(CrowdData):
    """One fold: its own files test, and every other is cut in time, 80% to train and 20% to validate."""

    def __init__(
        self,
        files: dict[str, PublicFile],
        original_file: PublicFile,
        annotation: Literal["resampled", "original"],
        test: list[str],
        observed: Observed,
        predicted: PositiveInt,
        min_pedestrians: PositiveInt,
        draws: Draws,
    ) -> None:
        recordings = {name: Recording.of(np.loadtxt(file.fetch())) for name, file in files.items()}
        if annotation == "original":
            recordings["biwi_eth"] = Recording.of(np.loadtxt(original_file.fetch(), usecols=(0, 1, 2, 4)))
        train, validation = zip(*(r.split(0.8) for name, r in recordings.items() if name not in test), strict=True)
        splits = {"train": train, "validation": validation, "test": [recordings[name] for name in test]}
        super().__init__(splits, observed, predicted, min_pedestrians, draws)  # type: ignore[arg-type]
        self.annotation = {
            "resampled": "resampled every 10 frames, as SocialGAN's",
            "original": "original, every 6 frames",
        }[annotation]

    @override
    def describe(self) -> dict[str, str]:
        return super().describe() | {"ETH annotation": self.annotation}


class ToyCrowd(CrowdData):
    """Groups that cross a square, each walker steering towards a goal and away from the others."""

    def __init__(
        self,
        groups: Annotated[int, Field(ge=20)],
        seed: NonNegativeInt,
        observed: Observed,
        predicted: PositiveInt,
        min_pedestrians: PositiveInt,
        draws: Draws,
    ) -> None:
        random, walkers, steps = np.random.default_rng(seed), 4, observed + predicted + 3
        angle = random.uniform(0, 2 * np.pi, (groups, 1)) + np.pi / 2 * np.arange(walkers)
        position = random.uniform(4, 7, angle.shape) * np.exp(1j * (angle + random.normal(0, 0.3, angle.shape)))
        speed, goal = random.uniform(0.3, 0.55, angle.shape), -3 * position
        velocity, path = speed * np.exp(1j * (angle + np.pi + random.normal(0, 0.6, angle.shape))), []
        for _ in range(steps):
            apart = position[:, :, None] - position[:, None]
            push = (apart * np.exp(-np.abs(apart) / 0.7) / (np.abs(apart) + 1e-9)).sum(2)
            velocity += 0.15 * (speed * np.exp(1j * np.angle(goal - position)) - velocity) + 0.4 * push
            position = position + velocity
            path.append(position)
        step, group, walker = np.indices((steps, groups, walkers)).reshape(3, -1)
        points = np.ravel(path)
        recording = Recording(group * steps + step, group * walkers + walker, np.c_[points.real, points.imag].round(3))
        super().__init__(in_time_order([recording]), observed, predicted, min_pedestrians, draws)


class OwnCrowd(CrowdData):
    own = True

    def __init__(
        self,
        path: Path,
        columns: Names,
        observed: Observed,
        predicted: PositiveInt,
        min_pedestrians: PositiveInt,
        draws: Draws,
        dialect: Dialect,
    ) -> None:
        recordings = [read_recording(file, dialect, columns) for file in matching_files(path)]
        super().__init__(in_time_order(recordings), observed, predicted, min_pedestrians, draws, dialect, columns)
