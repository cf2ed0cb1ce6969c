"""Work on what exists already: a stored run is scored again or sampled, and outside samples are scored."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from stgan_bench import events
from stgan_bench.contracts import Export, Model
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.record import Record
from stgan_bench.runner import machine
from stgan_bench.runner.config import Machine, RunConfig
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.run import Scored, build_model, load_data, load_task


def score_again(folder: RunFolder, config: RunConfig) -> Record:
    if not folder.samples.exists():
        raise UserError(f"{folder.path} has no samples yet. Run its train command again to finish it.")
    scored = Scored(config, load_data(config.data), folder)
    with folder.locked():
        record = Record.read(folder.result)
        if record.data_hash != scored.data.hash:
            raise UserError(f"The {record.data} data has changed since this run was trained on it.")
        with scored.working(record):
            scored.score_and_report(record)
    return record


def score_external(config: RunConfig, path: Path) -> tuple[Record, RunFolder]:
    data, name = load_data(config.data), config.model["_name_"]
    samples = load_task(config.data).read_samples(data, path.expanduser())
    content = digest(*(samples.values() if isinstance(samples, Mapping) else [samples]))
    config_id = digest("external", name, data.hash)
    slug = re.sub(r"[^\w-]+", "_", name)[:40]  # the name is the user's text, and never a path
    folder = RunFolder(config.output_dir / "runs" / config.data["_name_"] / slug / config_id / f"seed{config.seed}")
    scored = Scored(config, data, folder)
    with folder.locked():
        record = folder.read_record()
        if record and record.code_files != {"samples": content}:
            aside = folder.move_aside(config.output_dir)
            events.note(f"Other samples had this name and seed. Their run is now in {aside}")
            record = None
        record = record or scored.new_record(config_id, kind="external", code="", code_files={"samples": content})
        with scored.working(record):
            folder.write_samples(samples)
            scored.score_and_report(record)
    return record, folder


def load_model(folder: RunFolder, device: torch.device) -> Model:
    """The trained model, from the folder alone."""
    if not folder.weights.exists():
        record = Record.read(folder.result)
        why = "its samples were made elsewhere" if record.kind == "external" else f"its status is {record.status}"
        raise UserError(f"{folder.path} holds no trained model: {why}.")
    config = folder.read_config()
    model = build_model(config.model, folder.read_spec(load_task(config.data).spec_type))
    folder.read_weights(model)
    return model.to(device).eval()


def export(
    folder: RunFolder,
    n: int | None,
    out: Path,
    seed: int,
    settings: Machine,
    overwrite: bool = False,
    **conditions: Any,
) -> Export:
    device, task = machine.pick_device(settings.device), load_task(folder.read_config().data)
    for name, value in conditions.items():
        if value is not None and name not in task.conditions:
            raise UserError(f"{name}= does not apply to a run of the {task.name} task.")
    model = load_model(folder, device)
    request = Export(n or task.default_samples, out, overwrite, folder.read_latest(), **conditions)
    with machine.computing(device, settings.threads), machine.seeded(seed, "export", device), torch.no_grad():
        task.export(model, folder.read_spec(task.spec_type), request)
    record = Record.read(folder.result)
    if model.holds_real_records:
        events.note(f"{record.model} builds its samples from real records. Do not share them as synthetic.")
    elif share := record.scores.get("copy_rate"):
        events.note(
            f"Of this run's scored samples, {share:.1%} were near-copies of training data. Expect as many here."
        )
    return request
