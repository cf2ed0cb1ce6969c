"""A run's folder: where each of its files lies, and how it is written and read."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import safetensors.torch
import yaml
from pydantic import TypeAdapter

from stgan_bench import events
from stgan_bench.contracts import Dataset, Model
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import PARTIAL, write_bytes, write_text, writing
from stgan_bench.record import Record
from stgan_bench.runner.config import RunConfig, check


@dataclass
class RunFolder:
    path: Path

    def __post_init__(self) -> None:
        self.config = self.path / "config.yaml"
        self.result = self.path / "result.json"
        self.spec = self.path / "spec.json"
        self.latest = self.path / "latest.npz"
        self.weights = self.path / "weights.safetensors"
        self.checkpoint = self.path / "resume.pt"
        self.samples = self.path / "samples.npz"
        self.history = self.path / "history.csv"
        self.plots = self.path / "plots"
        self.report = self.path / "report.html"
        self.log = self.path / "log.txt"

    @classmethod
    def open(cls, path: Path) -> RunFolder:
        folder = cls(path.expanduser())
        if not (folder.result.is_file() and folder.config.is_file()):
            inside = next(iter(sorted(folder.path.glob("**/seed*/result.json"))), None)
            hint = f" Did you mean {inside.parent}?" if inside else ""
            raise UserError(f"{path} is not a run folder: it holds no result.json and config.yaml.{hint}")
        return folder

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """The lock lies beside the folder, so that the folder can be moved while it is held."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path.resolve().with_name(f".{self.path.resolve().name}.lock"))
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            if not wait:
                raise
            events.note("Another process is working on this run. Waiting for it.")
            lock.acquire()
        try:
            for draft in self.path.glob(f".*{PARTIAL}"):  # left by a process that was killed
                draft.unlink()
            yield
        finally:
            lock.release()

    def move_aside(self, output_dir: Path) -> Path:
        stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%f")
        target = output_dir / "superseded" / self.path.relative_to(output_dir / "runs") / stamp
        target.parent.mkdir(parents=True, exist_ok=True)
        return self.path.rename(target)

    def read_record(self) -> Record | None:
        return Record.read(self.result) if self.result.exists() else None

    def write_config(self, config: RunConfig) -> None:
        write_text(self.config, yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False, allow_unicode=True))

    def read_config(self) -> RunConfig:
        return check(RunConfig, yaml.safe_load(self.config.read_bytes()))

    def write_model(self, model: Model, data: Dataset) -> None:
        write_bytes(self.spec, TypeAdapter(type(data.spec)).dump_json(data.spec))
        if data.latest:
            _write_arrays(self.latest, data.latest)
        tensors = {name: tensor.cpu().contiguous().clone() for name, tensor in model.state_dict().items()}
        write_bytes(self.weights, safetensors.torch.save(tensors))

    def read_spec(self, spec_type: type) -> Any:
        return TypeAdapter(spec_type).validate_json(self.spec.read_bytes())

    def read_weights(self, model: Model) -> None:
        tensors = safetensors.torch.load_file(self.weights)
        for name, buffer in model.named_buffers():
            if not buffer.numel() and name in tensors:  # `prepare` gave it its size
                buffer.data = tensors[name].to(buffer.device)
        model.load_state_dict(tensors)

    def read_latest(self) -> dict[str, Any]:
        return _read_arrays(self.latest) if self.latest.exists() else {}

    def write_samples(self, samples: Any) -> None:
        _write_arrays(self.samples, samples if isinstance(samples, Mapping) else {"samples": samples})

    def read_samples(self) -> Any:
        arrays = _read_arrays(self.samples)
        return arrays.get("samples", arrays)

    def write_history(self, rows: Sequence[Mapping[str, Any]]) -> None:
        text = io.StringIO()
        names = list(dict.fromkeys(["phase", "iteration", *(name for row in rows for name in row)]))
        writer = csv.DictWriter(text, names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        write_text(self.history, text.getvalue())

    def read_history(self) -> list[dict[str, str]]:
        lines = self.history.read_text(encoding="utf-8").splitlines() if self.history.exists() else []
        return list(csv.DictReader(lines))


def _write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with writing(path) as file:
        np.savez(file, **arrays)


def _read_arrays(path: Path) -> dict[str, Any]:
    with np.load(path) as arrays:
        return dict(arrays)
