"""The link task: predictions offline, or online in rounds, and as weighted edge lists."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import override

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench import events
from stgan_bench.contracts import Forecast, Model, Round, Split, Task, sampled
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_counts
from stgan_bench.sources.graphs import rounded
from stgan_bench.sources.stacks import read_stack, write_stack
from stgan_bench.tasks.links.data import NetworkData, matrices
from stgan_bench.tasks.links.metrics import METRICS
from stgan_bench.tasks.links.snapshots import NetworkSpec, Visible

EDGE = ("source", "target", "weight")


def predict(model: Model, spec: NetworkSpec, before: NDArray, n: int = 1) -> NDArray:
    """(n, N, N): the snapshot that follows these."""
    history = torch.tensor(before[None, -spec.history :], dtype=torch.float32, device=model.device)
    return rounded(sampled(model, n, history, (1, spec.nodes, spec.nodes))[:, 0].clip(0), spec.cap, 6)


def _read_history(spec: NetworkSpec, path: Path) -> NDArray:
    if is_array_file(path) or not spec.binning:
        snapshots = read_counts(path, "snapshots")
    else:
        from stgan_bench.sources.graphs.snapshots import read_like

        network = read_like(path, spec.binning, spec.directed)
        if unknown := len(set(network.names) - set(spec.names)):
            events.note(f"{unknown:,} nodes of {path.name} are not the model's, and their edges are left out.")
        snapshots = matrices(network, spec.names, None)
    if snapshots.shape[1:] != (spec.nodes, spec.nodes) or len(snapshots) < spec.history:
        raise UserError(
            f"{path.name} gives snapshots of shape {snapshots.shape}; expected "
            f"{(spec.history, spec.nodes, spec.nodes)}."
        )
    return snapshots.clip(max=spec.cap if spec.capped else np.inf)


class Links(Task[NetworkData, NDArray]):
    name = "links"
    data_type, spec_type = NetworkData, NetworkSpec
    metrics = METRICS
    default_samples = 1
    rank_by = "rmse"
    smaller = "data.nodes, or the snapshots with data.step"
    request_type = Forecast

    @override
    def rounds(self, model: Model, data: NetworkData, train: Visible) -> Sequence[Round]:
        def reveal(target: int) -> None:
            new = torch.tensor(data.snapshots[len(train.snapshots) : target], dtype=torch.float32, device=model.device)
            train.snapshots = torch.cat([train.snapshots, new])

        def next_one(target: int) -> Tensor:
            return torch.as_tensor(predict(model, data.spec, data.snapshots[:target])[0])

        targets = range(data.training, len(data.snapshots)) if model.can.online else []
        return [Round(partial(reveal, target), partial(next_one, target)) for target in targets]

    @override
    def collect(self, predictions: Sequence[Tensor], data: NetworkData, split: Split) -> NDArray:
        return np.stack([predictions[int(target) - data.training].cpu().numpy() for target in data.targets[split]])

    @override
    def draw(self, model: Model, data: NetworkData, split: Split) -> NDArray:
        return np.concatenate([predict(model, data.spec, data.snapshots[:target]) for target in data.targets[split]])

    @override
    def real(self, data: NetworkData, split: Split) -> NDArray:
        return data.snapshots[data.targets[split]]

    @override
    def read_samples(self, data: NetworkData, path: Path) -> NDArray:
        targets, spec = data.targets["test"], data.spec
        return read_stack(
            path, len(targets), ("snapshot", *EDGE), np.array(spec.names), not spec.directed, int(targets[0])
        ).clip(0)

    @override
    def export(self, model: Model, spec: NetworkSpec, request: Forecast) -> None:
        before = _read_history(spec, request.input) if request.input else request.latest["snapshots"]
        chunks = (predict(model, spec, before, count) for _, count in request.chunks(16))
        write_stack(request.out, request.n, chunks, ("sample", *EDGE), np.array(spec.names), not spec.directed)

    @override
    def export_splits(self, data: NetworkData, folder: Path) -> None:
        parts = {"train": data.snapshots[: data.training]} | {
            split: self.real(data, split) for split in ("validation", "test")
        }
        for split, part in parts.items():
            for suffix in (".npy", ".csv"):
                write_stack(
                    folder / f"{split}{suffix}",
                    len(part),
                    [part],
                    ("snapshot", *EDGE),
                    np.array(data.spec.names),
                    not data.spec.directed,
                )


TASK = Links()
