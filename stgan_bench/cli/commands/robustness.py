from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from stgan_bench.cli import display
from stgan_bench.config import compose
from stgan_bench.errors import UserError
from stgan_bench.runner.config import Machine, Seed, check


class RobustnessConfig(Machine):
    run: Path
    budgets: Annotated[list[PositiveFloat], Field(min_length=1)]
    cases: PositiveInt
    draws: PositiveInt
    steps: PositiveInt
    lr: PositiveFloat
    seed: Seed


def run(overrides: Sequence[str]) -> None:
    values = compose.settings("robustness", overrides)
    if not values["run"]:
        raise UserError("robustness needs run=RUN_DIR, the folder of a finished forecaster.")
    config = check(RobustnessConfig, values)

    from stgan_bench import figures
    from stgan_bench.figures.files import encode
    from stgan_bench.io.atomic import write_bytes
    from stgan_bench.io.export import write_table
    from stgan_bench.runner import machine, stored
    from stgan_bench.runner.folder import RunFolder
    from stgan_bench.tasks.demand import robustness
    from stgan_bench.tasks.demand.data import FrameData

    trained, device = stored.trained(RunFolder.open(config.run)), machine.pick_device(config.device)
    if not isinstance(data := trained.data(), FrameData):
        raise UserError(f"robustness is for the forecast and demand tasks, and this run's is {trained.record.task}.")
    with (
        display.showing_progress(),
        machine.computing(device, config.threads),
        machine.seeded(config.seed, "attack", device),
    ):
        results = robustness.measure(
            trained.model(device), data, sorted(config.budgets), config.cases, config.draws, config.steps, config.lr
        )

    table = display.table("budget", "goals reached", "shift")
    for result in results:
        table.add_row(f"{result.budget:g}", f"{result.success:.0%}", f"{result.shift:.1%}")
    display.console.print(table)
    file = trained.folder.path / "robustness.csv"
    write_table(file, ({name: [value] for name, value in asdict(result).items()} for result in results))
    with figures.style():
        write_bytes(file.with_suffix(".png"), encode(robustness.plot(results), "png"))
    display.say(f"Wrote {display.near(file)} and {file.with_suffix('.png').name}")
