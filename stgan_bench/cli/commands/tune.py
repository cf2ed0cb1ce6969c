import shlex
from collections.abc import Sequence

from pydantic import PositiveInt

from stgan_bench.cli import display
from stgan_bench.config import compose
from stgan_bench.errors import UserError
from stgan_bench.runner.config import Seed, Settings, check


class TuneConfig(Settings):
    trials: PositiveInt
    seeds: PositiveInt
    seed: Seed


def run(overrides: Sequence[str]) -> None:
    values = compose.run_values(overrides, "tune")
    config = check(TuneConfig, {key: values[key] for key in TuneConfig.model_fields})
    if not values.get("search"):
        raise UserError(
            f"There is no search space for {values['model']['_name_']}: add search/NAME.yaml with --config-dir."
        )

    from stgan_bench.cli.search import Search

    with display.showing_progress():
        search = Search(overrides, values["search"], range(config.seed, config.seed + config.seeds))
    best = search.run(config.trials)
    table = display.table("setting", "preset", "best")
    for name, value in best.params.items():
        table.add_row(f"model.{name}", str(values["model"][name]), str(value))
    display.console.print(table)
    display.say(f"Trial {best.number} is the best, with a validation score of {best.value:.4g}. To train it:")
    folders = [
        word for folder in (*values["config_dirs"], search.folder) for word in ("--config-dir", display.near(folder))
    ]
    display.say(shlex.join(["stgan-bench", "train", *folders, "experiment=best"]), "bold")
