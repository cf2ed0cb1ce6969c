"""The series that ship with the benchmark, and the published ones."""

import csv
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.download import PublicFile
from stgan_bench.io.files import File
from stgan_bench.sources.timelines import USUAL_WINDOW, Calendar, Timeline

type Sequences = Annotated[int, Field(ge=100)]


def sines(
    recipe: Literal["code", "paper"],
    sequences: Sequences,
    features: PositiveInt,
    classes: NonNegativeInt,
    seed: NonNegativeInt,
    window: int | None = None,
) -> Timeline:
    """Independent sine waves. `code` is what TimeGAN's and GT-GAN's code draws; `paper` is what they describe.

    With `classes`, a sequence's label says from which band all its frequencies come.
    """
    random, t = np.random.default_rng(seed), np.arange(window or USUAL_WINDOW)[:, None]
    frequency, phase = random.random((2, sequences, 1, features))
    labels = random.integers(classes, size=sequences) if classes else None
    if labels is not None:
        frequency = (labels[:, None, None] + frequency) / classes
    if recipe == "code":
        waves = (np.sin(0.1 * frequency * t + 0.1 * phase) + 1) / 2
    else:
        waves = np.sin(2 * np.pi * frequency * t + np.pi * (2 * phase - 1))
    # Rounding gives the same hash whichever library computed the sine.
    names = [f"wave_{index}" for index in range(features)]
    return Timeline.of(list(waves.round(6)), names, labels=labels, in_unit_scale=recipe == "code")


def goog() -> Timeline:
    """The daily share prices that matplotlib ships."""
    from matplotlib import cbook

    with np.load(cbook.get_sample_data("goog.npz", asfileobj=False)) as archive:
        table = archive["price_data"]
    names = [name for name in table.dtype.names if name != "date"]
    return Timeline.of([np.column_stack([table[name] for name in names])], names)


def falling_hopper(sequences: Sequences, window: int | None = None) -> Timeline:
    """From random states and with no action: Diffusion-TS's recipe."""
    try:
        from stgan_bench.sources.timelines import hopper
    except ImportError as error:
        raise UserError("data=mujoco needs the simulator: install stgan-bench with its `mujoco` extra.") from error
    return Timeline.of(list(hopper.falls(sequences, window or USUAL_WINDOW).round(5)), hopper.NAMES)


def published(file: PublicFile, start: str | None = None, minutes: PositiveInt = 60) -> Timeline:
    """A clean CSV file, oldest row first, with no row missing. Every column but `date` is a feature."""
    with file.fetch().open(encoding="utf-8") as lines:
        names = {index: name for index, name in enumerate(next(csv.reader(lines))) if name != "date"}
        rows = np.loadtxt(lines, delimiter=",", quotechar='"', usecols=list(names))
    calendar = Calendar.even(start, 60 * minutes, len(rows), "date") if start else None
    return Timeline.of([rows], list(names.values()), calendar=calendar)


def published_table(file: PublicFile, missing: Names, window: int | None = None) -> Timeline:
    """One that is read as a user's would be."""
    from stgan_bench.io.table import Table
    from stgan_bench.sources.timelines import tables
    from stgan_bench.sources.timelines.roles import Roles

    return tables.timeline([Table(file.fetch(), Dialect(missing=missing))], Roles(), window)


def eeg_segments(files: dict[str, PublicFile], window: Annotated[int, Field(ge=2, le=4097)]) -> Timeline:
    """Bonn's segments, each an id that is labelled by its archive, and cut into windows that do not overlap."""
    segments, labels = [], []
    for label, file in files.items():
        for member in File(file.fetch()).members():
            with member.open() as lines:
                segments.append(np.array(lines.read().split(), np.float64))
            labels.append(label)
    count = len(segments[0]) // window
    rows, owners = np.array(segments)[:, : count * window].reshape(-1, 1), np.arange(len(segments)).repeat(count)
    return Timeline(rows, ["microvolts"], np.full(len(owners), window), owners, np.array(labels), rate=173.61)
