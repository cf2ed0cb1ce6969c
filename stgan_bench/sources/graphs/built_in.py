"""The published graphs and networks, and simulated ones."""

import io
import zipfile
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.graphs import Network


def published(file: PublicFile) -> Network:
    with np.load(file.fetch()) as archive:
        rows, labels = np.repeat(np.arange(archive["adj_shape"][0]), np.diff(archive["adj_indptr"])), archive["labels"]
        return Network(
            np.arange(len(labels)).astype(str), np.column_stack([rows, archive["adj_indices"]]), labels=labels
        )


def communities(nodes: Annotated[int, Field(ge=30)], communities: PositiveInt, seed: NonNegativeInt) -> Network:
    """Nodes with uneven degrees: nine edges in ten stay inside a community."""
    random, size = np.random.default_rng(seed), max(nodes // communities, 2)
    first = random.integers(nodes, size=5 * nodes)
    community = np.where(random.random(len(first)) < 0.9, first, random.permutation(first)) // size
    second = (community * size + (size * random.random(len(first)) ** 2).astype(int)) % nodes
    return Network(np.arange(nodes).astype(str), np.column_stack([first, second]), labels=np.arange(nodes) // size)


def ucsb(file: PublicFile) -> Network:
    """The first 1,000 snapshots, as GCN-GAN's paper uses."""
    snapshots = np.zeros((1000, 38, 38))
    with zipfile.ZipFile(file.fetch()) as archive:
        for index, snapshot in enumerate(snapshots):
            i, j, weight = np.loadtxt(io.BytesIO(archive.read(f"data/UCSB/edge_list_{index}.txt")), ndmin=2).T
            snapshot[i.astype(int), j.astype(int)] = snapshot[j.astype(int), i.astype(int)] = weight
    return Network.of_snapshots(snapshots)


def mesh1(file: PublicFile) -> Network:
    from scipy.io import loadmat

    with zipfile.ZipFile(file.fetch()) as archive:
        cells = loadmat(io.BytesIO(archive.read("Mesh-1.mat")), spmatrix=False)["adj_seq"][:, 0]
    return Network.of_snapshots(np.stack([cell.toarray() for cell in cells]))


def radios(size: Annotated[int, Field(ge=3)], steps: PositiveInt, seed: NonNegativeInt) -> Network:
    """They circle their homes at one pace. A link is stronger the nearer they are, and flickers."""
    random = np.random.default_rng(seed)
    home, phase = random.random(2 * size).view(complex), random.random(size)
    place = home + 0.15 * np.exp(2j * np.pi * (phase + np.arange(steps)[:, None] / 20))
    near = (0.5 - np.abs(place[:, :, None] - place[:, None])).clip(0)
    return Network.of_snapshots(np.triu(200 * near * random.lognormal(0, 0.3, near.shape), 1).round(1))
