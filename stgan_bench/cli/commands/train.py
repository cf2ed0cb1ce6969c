from collections.abc import Sequence
from pathlib import Path

from stgan_bench.cli import display
from stgan_bench.config import compose


def run(overrides: Sequence[str]) -> Path:
    values = compose.run_values(overrides)

    from stgan_bench.runner.config import RunConfig, check

    config = check(RunConfig, values)

    from stgan_bench.runner.run import Run

    with display.showing_progress():
        planned = Run(config)
        settings = ", ".join([f"preset {config.preset}", f"seed {config.seed}", str(planned.device), *config.variant])
        display.say(f"{config.model['_name_']} on {config.data['_name_']} ({settings})", "bold")
        display.show_facts(planned.data.describe())
        if config.sweep.dry_run:
            display.say(f"Dry run. It would be kept in {display.near(planned.folder.path)}")
            return planned.folder.path
        record = planned.execute()
    display.show_result(record, planned.folder.path)
    return planned.folder.path
