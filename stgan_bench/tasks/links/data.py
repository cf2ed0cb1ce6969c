"""A network's snapshots, split in time: the published ones, a simulated one, and users' own."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt

from stgan_bench.contracts import Dataset
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.tasks.links.events import Events, Step
from stgan_bench.tasks.links.snapshots import NetworkSpec, Visible


class Protocol(BaseModel):
    targets: PositiveInt  # the last snapshots, which test
    validation: NonNegativeInt  # those before them
    history: PositiveInt
    cap: PositiveFloat | None  # by default, the largest training weight
    nodes: Annotated[int, Field(ge=2)] | None  # keep only the most active

    def training(self, snapshots: int) -> int:
        count = snapshots - self.targets - self.validation
        if count <= self.history:
            raise UserError(
                f"There are {snapshots} snapshots; {snapshots - count + self.history + 1} are needed for "
                f"data.history={self.history}, data.validation={self.validation} and data.targets={self.targets}. "
                "Lower those, or for your own edges data.step."
            )
        return count

    def most_active(self, activity: NDArray) -> NDArray:
        return np.sort(np.argsort(-activity, kind="stable")[: self.nodes])


class NetworkData(Dataset):
    def __init__(self, snapshots: NDArray, names: Sequence[object], protocol: Protocol) -> None:
        self.training = protocol.training(len(snapshots))
        kept = protocol.most_active(snapshots[: self.training].sum((0, 1)))
        cap = protocol.cap or float(snapshots[: self.training].max())
        if not cap:
            raise UserError("The training snapshots have no edges.")
        self.snapshots = snapshots[:, kept[:, None], kept].clip(max=protocol.cap or np.inf)
        first_test = len(snapshots) - protocol.targets
        self.targets = {
            "train": np.arange(protocol.history, self.training),
            "validation": np.arange(self.training, first_test),
            "test": np.arange(first_test, len(snapshots)),
        }
        self.split = {split: len(targets) for split, targets in self.targets.items()}
        self.latest = {"snapshots": self.snapshots[-protocol.history :]}
        self.spec = NetworkSpec([str(names[node]) for node in kept], cap, bool(protocol.cap), protocol.history)
        self.values_hash = digest(self.snapshots, self.split, cap)
        self.facts: dict[str, str] = {}

    @override
    def train(self, device: torch.device) -> Visible:
        return Visible(torch.tensor(self.snapshots[: self.training], dtype=torch.float32, device=device))

    @override
    def describe(self) -> dict[str, str]:
        spans = (f"{split} {targets[0]} to {targets[-1]}" for split, targets in self.targets.items() if len(targets))
        return self.facts | {
            "snapshots": f"{len(self.snapshots):,}, each of {self.spec.nodes:,} nodes",
            "targets": ", ".join(spans),
        }


class Ucsb(NetworkData):
    """The first 1,000 snapshots, as the paper uses."""

    def __init__(self, file: PublicFile, protocol: Protocol) -> None:
        snapshots = np.zeros((1000, 38, 38))
        with zipfile.ZipFile(file.fetch()) as archive:
            for index, snapshot in enumerate(snapshots):
                i, j, weight = np.loadtxt(io.BytesIO(archive.read(f"data/UCSB/edge_list_{index}.txt")), ndmin=2).T
                snapshot[i.astype(int), j.astype(int)] = snapshot[j.astype(int), i.astype(int)] = weight
        super().__init__(snapshots, range(38), protocol)


class Mesh1(NetworkData):
    def __init__(self, file: PublicFile, protocol: Protocol) -> None:
        from scipy.io import loadmat

        with zipfile.ZipFile(file.fetch()) as archive:
            cells = loadmat(io.BytesIO(archive.read("Mesh-1.mat")), spmatrix=False)["adj_seq"][:, 0]
        super().__init__(np.stack([cell.toarray() for cell in cells]), range(38), protocol)


class ToyNetwork(NetworkData):
    """Radios that circle their homes at one pace. A link is stronger the nearer they are, and flickers."""

    def __init__(
        self, size: Annotated[int, Field(ge=3)], steps: PositiveInt, seed: NonNegativeInt, protocol: Protocol
    ) -> None:
        random = np.random.default_rng(seed)
        home, phase = random.random(2 * size).view(complex), random.random(size)
        place = home + 0.15 * np.exp(2j * np.pi * (phase + np.arange(steps)[:, None] / 20))
        near = (0.5 - np.abs(place[:, :, None] - place[:, None])).clip(0)
        upper = np.triu(200 * near * random.lognormal(0, 0.3, near.shape), 1).round(1)
        super().__init__(upper + upper.swapaxes(1, 2), range(size), protocol)


class OwnNetwork(NetworkData):
    """Time-stamped edges, summed in steps of time. Both directions count for one edge."""

    own = True

    def __init__(self, path: Path, columns: Names, step: Step | None, protocol: Protocol, dialect: Dialect) -> None:
        events = Events.read(path, columns, dialect)
        binning = events.binning(step, dialect)
        index, count = events.bins(binning)
        seen = index < protocol.training(count)
        activity = np.bincount(events.pairs[seen].ravel(), events.weight[seen].repeat(2), len(events.names))
        names = events.names[protocol.most_active(activity)].tolist()
        super().__init__(events.snapshots(binning, names), names, protocol)
        self.spec = replace(self.spec, binning=binning)
        self.facts = events.describe(binning, names)
