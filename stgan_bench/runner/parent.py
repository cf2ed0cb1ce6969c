"""The run whose weights another starts from."""

from dataclasses import dataclass

import torch

from stgan_bench import events
from stgan_bench.contracts import ALL, Dataset, Model
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.io.text import listed
from stgan_bench.records import migration
from stgan_bench.records.record import Record
from stgan_bench.runner.config import RunConfig
from stgan_bench.runner.folder import RunFolder


@dataclass(frozen=True)
class Parent:
    folder: RunFolder
    record: Record

    @classmethod
    def of(cls, config: RunConfig) -> Parent:
        """A row's command names it from `runs/` on, since the folders above are private."""
        assert config.init
        inside = config.output_dir / "runs" / config.init
        folder = RunFolder.open(inside if inside.is_dir() and not config.init.is_dir() else config.init)
        record = Record.read(folder.result)
        if record.status != "done" or record.kind != "model":
            raise UserError(f"init= needs a trained model's finished run, and {config.init} is none.")
        return cls(folder, record)

    @property
    def identity(self) -> str:
        return digest(self.record.config_id, self.record.seed, self.record.origins)

    def refuse_a_leak(self, data: Dataset, name: str) -> None:
        """Format 1 kept no origins, so there the same public data must have the same hash."""
        record = self.record
        cut_otherwise = any(
            part and record.origins.get(whole, ALL) not in (part, ALL) for whole, part in data.origins.items()
        )
        unknown = not (record.origins or data.own) and record.data == name and record.values_hash != data.values_hash
        if cut_otherwise or unknown:
            raise UserError(
                "The run in init= has trained on some of this run's test data, "
                f"since it split {record.data} otherwise. "
                "Use its data settings, or another parent."
            )

    def weights_that_fit(self, model: Model) -> dict[str, torch.Tensor]:
        own, state = model.state_dict(), migration.weights(self.folder.read_weights(), self.folder.read_config().model)
        fitting = {name: tensor for name, tensor in state.items() if name in own and tensor.shape == own[name].shape}
        if not any(name in fitting for name, _ in model.named_parameters()):
            raise UserError(f"No weight of the {self.record.model} run in init= fits this model.")
        return fitting

    def hand_down(self, model: Model, unprepared: dict[str, torch.Tensor]) -> None:
        """What `prepare` has fitted to this run's data stays, as the scaler does."""
        theirs, own, weights = self.weights_that_fit(model), model.state_dict(), dict(model.named_parameters())
        fitted = [name for name in own if name not in weights and not own[name].cpu().equal(unprepared[name])]
        same = all(name in theirs and own[name].cpu().allclose(theirs[name]) for name in fitted)
        model.load_state_dict({name: tensor for name, tensor in theirs.items() if name not in fitted}, strict=False)
        misfits = [name for name in weights if name not in theirs]
        fresh = f"These did not fit, and start afresh: {listed(misfits, 8)}." if misfits else "All of them fit."
        scaler = " Its scaler is kept." if same else " The scaler is fitted again, to this data."
        events.note(
            f"Starting from the weights of {self.record.model} on {self.record.data}. {fresh}{scaler * bool(fitted)}"
        )
