from collections.abc import Sequence
from pathlib import Path

from stgan_bench.cli import compose, display
from stgan_bench.errors import UserError


def run(overrides: Sequence[str]) -> None:
    values = compose.settings("eval", overrides)
    folder, samples, name = (values.pop(key) for key in ("run", "samples", "name"))
    if bool(folder) == bool(samples) or bool(samples) != ("data" in values):
        raise UserError("eval takes either run=RUN_DIR, or data=NAME samples=FILE name=LABEL.")

    from stgan_bench.runner import stored
    from stgan_bench.runner.config import RunConfig, check
    from stgan_bench.runner.folder import RunFolder

    with display.showing_progress():
        if folder:
            place = RunFolder.open(Path(folder))
            config = place.read_config().model_dump()
            values["metrics"] = compose.suite(values["metrics"], config["data"]["_task_"])
            config |= {key: values[key] for key in ("metrics", "device", "threads", "output_dir")}
            record = stored.score_again(place, check(RunConfig, config))
        else:
            record, place = stored.score_external(
                check(RunConfig, compose.external_values(values, name or Path(samples).stem)), Path(samples)
            )
    display.show_result(record, place.path)
