from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stgan_bench.cli import display
from stgan_bench.config import compose
from stgan_bench.errors import UserError

if TYPE_CHECKING:
    from stgan_bench.records.record import Record
    from stgan_bench.runner.folder import RunFolder


def run(overrides: Sequence[str]) -> None:
    with display.showing_progress():
        record, folder = score(overrides)
    display.show_result(record, folder.path)


def score(overrides: Sequence[str], given: Mapping[str, Any] | None = None) -> tuple[Record, RunFolder]:
    values = compose.settings("eval", overrides, given)
    if not values["data"]["path"]:
        del values["data"]["path"]
    path, samples, name = (values.pop(key) for key in ("run", "samples", "name"))
    if bool(path) == bool(samples) or bool(samples) != bool(values["data"]["_name_"]):
        raise UserError("eval takes either run=RUN_DIR, or data=NAME samples=FILE name=LABEL.")

    from stgan_bench.runner import stored
    from stgan_bench.runner.config import RunConfig, check
    from stgan_bench.runner.folder import RunFolder

    if samples:
        return stored.score_external(
            check(RunConfig, compose.external_values(values, name or Path(samples).stem)), Path(samples)
        )
    folder = RunFolder.open(Path(path))
    config = folder.read_config().model_dump()
    if "path" in values["data"]:
        if "path" not in config["data"]:
            raise UserError(f"data.path= is for a run on your own file; this one is on {config['data']['_name_']}.")
        config["data"]["path"] = values["data"]["path"]
    config |= {key: values[key] for key in ("device", "threads", "output_dir", "wandb")}
    config |= compose.scoring(values["metrics"], config["data"]["_task_"])
    config["data"] |= compose.baselines(config["data"]["_task_"])
    return stored.score_again(folder, check(RunConfig, config)), folder
