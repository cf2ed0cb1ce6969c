"""Recordings, and the scenes that are cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect

NAMES = {
    "frame": ("frame", "frame_id", "time", "timestamp", "t", "step"),
    "pedestrian": ("pedestrian", "pedestrian_id", "ped", "ped_id", "id", "track_id", "agent", "agent_id", "person"),
    "x": ("x", "pos_x", "x_m"),
    "y": ("y", "pos_y", "y_m"),
}


@dataclass(frozen=True)
class Scenes:
    """P pedestrians, scene after scene."""

    paths: NDArray  # (P, steps, 2)
    frames: NDArray  # (P, steps)
    pedestrians: NDArray  # (P,), their names
    sizes: NDArray  # (S,)

    @classmethod
    def joined(cls, parts: Sequence[Scenes]) -> Scenes:
        return cls(*(np.concatenate(arrays) for arrays in zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def firsts(self) -> NDArray:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def scene(self) -> NDArray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def last(self, steps: int) -> dict[str, NDArray]:
        """The last steps of the last scene."""
        who = slice(-self.sizes[-1], None)
        return {
            "pedestrians": self.pedestrians[who],
            "frames": self.frames[-1, -steps:],
            "past": self.paths[who, -steps:],
        }


@dataclass(frozen=True)
class Recording:
    """A row for each pedestrian in each frame."""

    frame: NDArray
    pedestrian: NDArray  # names
    position: NDArray  # (R, 2)

    @classmethod
    def of(cls, rows: NDArray) -> Recording:
        """From the columns frame, pedestrian, x, y."""
        return cls(rows[:, 0], rows[:, 1].astype(int), rows[:, 2:])

    def split(self, *shares: float) -> list[Recording]:
        """In time, at these shares of the distinct frames."""
        distinct, index = np.unique(self.frame, return_inverse=True)
        part = np.searchsorted([int(share * len(distinct)) for share in shares], index, side="right")
        return [Recording(*(array[part == k] for array in vars(self).values())) for k in range(len(shares) + 1)]

    def scenes(self, length: int, smallest: int) -> Scenes:
        """Every run of `length` frames, with those who are in all of them, if at least `smallest` are."""
        order = np.lexsort([self.frame, self.pedestrian])
        frame, pedestrian = self.frame[order], self.pedestrian[order]
        gaps, same = np.diff(frame), pedestrian[1:] == pedestrian[:-1]
        step = np.median(gaps[same]) if same.any() else 1
        track = np.cumsum(np.r_[0, ~same | (np.abs(gaps - step) > step / 4)])[: len(frame)]
        starts = np.flatnonzero(track[: max(len(track) - length + 1, 0)] == track[length - 1 :])
        starts = starts[np.argsort(frame[starts], kind="stable")]
        sizes = np.unique(frame[starts], return_counts=True)[1]
        rows = starts[np.repeat(sizes >= smallest, sizes), None] + np.arange(length)
        paths = self.position[order][rows].round(4)
        return Scenes(paths, frame[rows], pedestrian[rows[:, 0]].astype(str), sizes[sizes >= smallest])


def read_recording(path: Path, dialect: Dialect, columns: Sequence[str]) -> Recording:
    """The four-column text format, or a table with named columns."""
    from stgan_bench.io.table import Table

    table = Table(path, dialect)
    names = table.roles(NAMES, columns)
    rows = table.read(names)
    frames = rows[names[0]]
    frame = table.instants(frames)
    x, y = (table.numbers(rows[name]) for name in names[2:])
    pedestrian = table.labels(rows[names[1]])
    repeated = rows.assign(**{names[0]: frame, names[1]: pedestrian}).duplicated(names[:2])
    table.refuse(frames, repeated, "comes twice for one pedestrian. Give each recording a file of its own.")
    seen = ~np.isnan(x + y)
    if not seen.any():
        raise UserError(f"{path.name} has no positions.")
    return Recording(frame[seen], pedestrian[seen], np.column_stack([x, y])[seen])
