"""A trained run's damaged files, made again from the others: the shape from the data, the weights from the
checkpoint, and the samples from the weights."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from stgan_bench import events
from stgan_bench.contracts import Dataset, Model
from stgan_bench.errors import Damaged, UserError
from stgan_bench.records import migration
from stgan_bench.records.record import Record
from stgan_bench.runner import machine
from stgan_bench.runner.config import RunConfig
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.parts import build_model, draw, load_task
from stgan_bench.runner.trainer import read_checkpoint

CPU = torch.device("cpu")


@dataclass
class Trained:
    """Each reader gives a whole part or raises `Damaged`."""

    folder: RunFolder
    record: Record
    config: RunConfig
    data: Callable[[], Dataset]  # loaded only if a repair needs it

    def spec(self) -> Any:
        return self._whole(partial(self.folder.read_spec, load_task(self.config.data).spec_type), self._write_shape)

    def latest(self) -> dict[str, Any]:
        return self._whole(partial(self.folder.read_latest, self.record), self._write_shape)

    def weights(self) -> dict[str, torch.Tensor]:
        state = self._whole(self.folder.read_weights, lambda: self.folder.write_weights(self._checkpoint()["model"]))
        return migration.weights(state, self.config.model)

    def samples(self) -> Any:
        return self._whole(self.folder.read_samples, self._write_samples)

    def model(self, device: torch.device) -> Model:
        with machine.seeded(0, "weights", CPU):  # building it draws numbers, which are not the caller's to lose
            model = build_model(self.config.model, load_task(self.config.data), self.spec(), self.weights())
        return model.to(device).eval()

    def _whole[T](self, read: Callable[[], T], make: Callable[[], None]) -> T:
        try:
            return read()
        except Damaged as damage:
            try:
                make()
            except UserError as error:
                raise Damaged(f"{damage} It cannot be made again: {error}") from error
            events.note(f"{damage} It was made again.")
            return read()

    def _checkpoint(self) -> dict[str, Any]:
        return read_checkpoint(self.folder.checkpoint, CPU)

    def _write_shape(self) -> None:
        self.folder.write_shape(self.data())

    def _write_samples(self) -> None:
        if self.record.kind == "external":
            raise UserError("they were made elsewhere. Score their file again, with samples=.")
        task, data, model = load_task(self.config.data), self.data(), self.model(CPU)
        predictions = self._checkpoint()["trainer"]["predictions"] if task.rounds(model, data, data.train(CPU)) else []
        with machine.computing(CPU, self.record.threads):
            self.folder.write_samples(draw(task, model, data, "test", self.record.seed, predictions))


def is_whole(folder: RunFolder, record: Record, spec_type: type) -> bool:
    with suppress(Damaged):
        folder.read_config(), folder.read_spec(spec_type), folder.read_latest(record)
        folder.read_weights(), folder.read_samples()
        return True
    return False
