"""ETH/UCY's five folds, and a simulated crowd."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.tracks import Recording, Tracks

ANNOTATIONS = {"resampled": "resampled every 10 frames, as SocialGAN's", "original": "original, every 6 frames"}


def eth_ucy(
    files: dict[str, PublicFile],
    original_file: PublicFile,
    annotation: Literal["resampled", "original"],
    test: list[str],
) -> Tracks:
    recordings = {name: Recording.of(np.loadtxt(file.fetch())) for name, file in files.items()}
    if annotation == "original":
        recordings["biwi_eth"] = Recording.of(np.loadtxt(original_file.fetch(), usecols=(0, 1, 2, 4)))
    held_out = [recordings.pop(name) for name in test]
    return Tracks(list(recordings.values()), held_out, facts={"ETH annotation": ANNOTATIONS[annotation]})


def toy_crowd(groups: Annotated[int, Field(ge=20)], seed: NonNegativeInt, observed: int, predicted: int) -> Tracks:
    """Groups that cross a square, each walker steering towards a goal and away from the others."""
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
    return Tracks([Recording(group * steps + step, group * walkers + walker, np.c_[points.real, points.imag].round(3))])
