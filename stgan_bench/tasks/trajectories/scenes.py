"""What a trajectory model is given: scenes, their pedestrians packed flat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.sources.tracks import Form


@dataclass(frozen=True)
class CrowdSpec:
    observed: int
    predicted: int
    form: Form


class Batch(NamedTuple):
    """P pedestrians in S scenes. Positions are in metres, from a point in their scene."""

    past: Tensor  # (P, observed, 2)
    future: Tensor  # (P, predicted, 2); it has no steps when the model forecasts
    scene: Tensor  # (P,)
    pairs: Tensor  # (2, Q): every ordered pair in a scene, (i, i) too
    present: Tensor  # (P,): 0 for padding, which has a last scene to itself
    sizes: Tensor  # (S + 1,): pedestrians in each scene


def ranges(starts: NDArray, lengths: NDArray) -> NDArray:
    """The ranges from each start, concatenated."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def pairs_of(sizes: NDArray) -> NDArray:
    company, first = np.repeat(sizes, sizes), np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.stack([np.repeat(np.arange(len(company)), company), ranges(first, company)])


def pack(paths: NDArray, sizes: NDArray, observed: int, device: torch.device, pad: bool = False) -> Batch:
    """Padding to powers of two leaves few shapes of batch, and so few CUDA graphs."""
    pairs, count = pairs_of(sizes), len(paths)
    spare = 2 ** count.bit_length() - count if pad else 0
    if pad:
        paths = np.pad(paths, ((0, spare), (0, 0), (0, 0)))
        spare_pairs = 2 ** pairs.shape[1].bit_length() - pairs.shape[1]
        pairs = np.concatenate([pairs, np.tile(count + np.arange(spare_pairs) % spare, (2, 1))], 1)
    scene = np.repeat(np.arange(len(sizes) + 1), np.r_[sizes, spare])
    floats = paths[:, :observed], paths[:, observed:], scene < len(sizes), np.r_[sizes, max(spare, 1)]
    past, future, present, counts = (torch.as_tensor(part.astype(np.float32), device=device) for part in floats)
    return Batch(
        past, future, torch.as_tensor(scene, device=device), torch.as_tensor(pairs, device=device), present, counts
    )


def origins(paths: NDArray, sizes: NDArray) -> NDArray:
    """(P, 1, 2): where each scene's first pedestrian starts. Map coordinates are too large for float32."""
    return np.repeat(paths[np.cumsum(sizes) - sizes, :1], sizes, 0)


class Crowd:
    """The training scenes."""

    def __init__(self, paths: NDArray, sizes: NDArray, observed: int, device: torch.device) -> None:
        self.paths = (paths - origins(paths, sizes)).astype(np.float32)
        self.sizes, self.firsts = sizes, np.cumsum(sizes) - sizes
        self.observed, self.device = observed, device

    def __len__(self) -> int:
        return len(self.sizes)

    def draw(self, scenes: int) -> Batch:
        chosen = torch.randint(len(self), (scenes,)).numpy()
        paths = self.paths[ranges(self.firsts[chosen], self.sizes[chosen])]
        return pack(paths, self.sizes[chosen], self.observed, self.device, pad=self.device.type == "cuda")
