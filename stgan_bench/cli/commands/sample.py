from collections.abc import Sequence
from pathlib import Path

from pydantic import PositiveFloat, PositiveInt

from stgan_bench.cli import display
from stgan_bench.config import catalogue, compose
from stgan_bench.errors import UserError
from stgan_bench.runner.config import Folder, Machine, Seed, check


class SampleConfig(Machine):
    run: Path
    n: PositiveInt | None
    out: Path
    input: Folder | None
    label: str | None
    times: list[float] | None
    clip: bool | None
    where: dict[str, str | float | bool] | None
    missing: bool | None
    visited: bool | None
    draws: bool | None
    threshold: PositiveFloat | None
    start: str | None
    length: PositiveInt | None
    overwrite: bool
    seed: Seed


def run(overrides: Sequence[str]) -> None:
    values = compose.settings("sample", overrides)
    if not values["run"]:
        raise UserError("sample needs run=RUN_DIR, the folder that train printed.")
    config = check(SampleConfig, values)
    out = config.out.expanduser()
    if out.exists() and not config.overwrite:
        raise UserError(f"{out} exists. Choose another out=, or add overwrite=true.")

    from stgan_bench.runner import stored
    from stgan_bench.runner.folder import RunFolder

    conditions = config.model_dump(exclude={"run", "n", "out", "overwrite", "seed", *Machine.model_fields})
    folder = RunFolder.open(config.run)
    with display.showing_progress():
        request = stored.export(folder, config.n, out, config.seed, config, config.overwrite, **conditions)
    samples = f"{request.n:,} sample{'s' * (request.n > 1)}"
    display.say(
        f"Wrote {catalogue.entry('task', folder.read_config().data['_task_']).get('_writes_', samples)} to {out}"
    )
