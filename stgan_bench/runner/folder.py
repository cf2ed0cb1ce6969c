"""A run's folder: where each of its files lies, and how it is written and read."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import safetensors.torch
import yaml
from pydantic import TypeAdapter
from torch import Tensor

from stgan_bench import events
from stgan_bench.contracts import Dataset
from stgan_bench.errors import UserError
from stgan_bench.io.atomic import PARTIAL, reading, write_bytes, write_text, writing
from stgan_bench.records import migration
from stgan_bench.records.lock import lock_of
from stgan_bench.records.record import Record
from stgan_bench.runner.config import RunConfig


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
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = lock_of(self.path)
        try:
            lock.acquire(timeout=0.2)  # a listing holds it for a moment
        except filelock.Timeout:
            if not wait:
                raise
            events.note("Another process is working on this run. Waiting for it.")
            lock.acquire()
        try:
            for draft in self.path.rglob(f".*{PARTIAL}"):  # left by a process that was killed
                draft.unlink()
            yield
        finally:
            lock.release()

    def read_record(self) -> Record | None:
        return Record.read(self.result) if self.result.exists() else None

    def write_config(self, config: RunConfig) -> None:
        write_text(self.config, yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False, allow_unicode=True))

    def read_config(self) -> RunConfig:
        with reading(self.config):
            return RunConfig.model_validate(migration.config(yaml.safe_load(self.config.read_bytes())))

    def write_shape(self, data: Dataset) -> None:
        """All that sampling needs of the data."""
        write_bytes(self.spec, TypeAdapter(type(data.spec)).dump_json(data.spec))
        if data.latest:
            _write_arrays(self.latest, data.latest)

    def read_spec(self, spec_type: type) -> Any:
        with reading(self.spec):
            return TypeAdapter(spec_type).validate_json(migration.spec(self.spec.read_bytes(), self.result))

    def read_latest(self, record: Record) -> dict[str, Any]:
        return _read_arrays(self.latest) if self.latest.name in record.real_records else {}

    def write_weights(self, state: Mapping[str, Tensor]) -> None:
        tensors = {name: tensor.cpu().contiguous().clone() for name, tensor in state.items()}
        write_bytes(self.weights, safetensors.torch.save(tensors))

    def read_weights(self) -> dict[str, Tensor]:
        with reading(self.weights):
            return safetensors.torch.load(self.weights.read_bytes())

    def write_samples(self, samples: Any) -> None:
        _write_arrays(self.samples, samples if isinstance(samples, Mapping) else {"samples": samples})

    def read_samples(self) -> Any:
        arrays = _read_arrays(self.samples)
        return arrays["samples"] if list(arrays) == ["samples"] else arrays

    def write_history(self, rows: Sequence[Mapping[str, Any]]) -> None:
        text = io.StringIO()
        names = list(dict.fromkeys(["phase", "iteration", *(name for row in rows for name in row)]))
        writer = csv.DictWriter(text, names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        write_text(self.history, text.getvalue())

    def read_history(self) -> list[dict[str, str]]:
        """Its whole lines."""
        lines = self.history.read_text(encoding="utf-8").split("\n")[:-1] if self.history.exists() else []
        return list(csv.DictReader(lines))


def _write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with writing(path) as file:
        np.savez(file, **arrays)


def _read_arrays(path: Path) -> dict[str, Any]:
    with reading(path), path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)
