"""The series that ship with the benchmark, and the published ones."""

import csv
from typing import Annotated, Literal, override

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.errors import UserError
from stgan_bench.io.download import PublicFile
from stgan_bench.tasks.series.data import USUAL_WINDOW, Cutting, SeriesData

type Sequences = Annotated[int, Field(ge=100)]


class Sines(SeriesData):
    """Independent sine waves. `code` is what TimeGAN's and GT-GAN's code draws; `paper` is what they describe.

    With `classes`, a sequence's label says from which band all its frequencies come.
    """

    def __init__(
        self,
        recipe: Literal["code", "paper"],
        sequences: Sequences,
        features: PositiveInt,
        classes: NonNegativeInt,
        seed: NonNegativeInt,
        cutting: Cutting,
    ) -> None:
        random, t = np.random.default_rng(seed), np.arange(cutting.window or USUAL_WINDOW)[:, None]
        frequency, phase = random.random((2, sequences, 1, features))
        labels = random.integers(classes, size=sequences) if classes else None
        if labels is not None:
            frequency = (labels[:, None, None] + frequency) / classes
        if recipe == "code":
            waves = (np.sin(0.1 * frequency * t + 0.1 * phase) + 1) / 2
        else:
            waves = np.sin(2 * np.pi * frequency * t + np.pi * (2 * phase - 1))
        # Rounding gives the same hash whichever library computed the sine.
        super().__init__(list(waves.round(6)), [f"wave_{index}" for index in range(features)], cutting, labels)
        self.recipe = recipe

    @override
    def unit(self, windows: NDArray) -> NDArray:
        """The published code scores its sines as they are, in [0.5, 1]."""
        return windows.astype(np.float32) if self.recipe == "code" else super().unit(windows)


class Goog(SeriesData):
    """The daily share prices that matplotlib ships."""

    def __init__(self, cutting: Cutting) -> None:
        from matplotlib import cbook

        with np.load(cbook.get_sample_data("goog.npz", asfileobj=False)) as archive:
            table = archive["price_data"]
        names = [name for name in table.dtype.names if name != "date"]
        super().__init__([np.column_stack([table[name] for name in names])], names, cutting)


class Hopper(SeriesData):
    """DeepMind Control's hopper, falling from random states with no action: Diffusion-TS's recipe."""

    def __init__(self, sequences: Sequences, cutting: Cutting) -> None:
        try:
            from stgan_bench.sources import hopper
        except ImportError as error:
            raise UserError("data=mujoco needs the simulator: install stgan-bench with its `mujoco` extra.") from error
        states = hopper.falls(sequences, cutting.window or USUAL_WINDOW)
        super().__init__(list(states.round(5)), hopper.NAMES, cutting)


class PublicSeries(SeriesData):
    """A published CSV file, oldest row first. Every column but `date` is a feature."""

    def __init__(self, file: PublicFile, cutting: Cutting) -> None:
        with file.fetch().open(encoding="utf-8") as lines:
            names = {index: name for index, name in enumerate(next(csv.reader(lines))) if name != "date"}
            rows = np.loadtxt(lines, delimiter=",", quotechar='"', usecols=list(names))
        super().__init__([rows], list(names.values()), cutting)
