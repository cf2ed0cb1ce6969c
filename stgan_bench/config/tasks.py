"""Which task a model and a data set mean together, from the `_tasks_` in their YAML files."""

from stgan_bench.config import catalogue
from stgan_bench.errors import UserError


class Misfit(UserError):
    """A model, a data set and a task that do not go together."""

    def __init__(self, pair: str, reason: str) -> None:
        super().__init__(reason)
        self.pair = pair


def of(group: str, name: str) -> list[str]:
    """Those that a model fits, or that a data set serves, its own first."""
    tasks = catalogue.entry(group, name).get("_tasks_")
    if not tasks:
        raise UserError(f"{group}/{name}.yaml does not say which task it serves: add _tasks_.")
    return tasks


def resolve(model: str | None, data: str, asked: str | None = None) -> str:
    """The one asked for; else the data's own, if the model fits it; else the only one that both fit."""
    served = of("data", data)
    both = [task for task in served if model is None or task in of("model", model)]
    pair = f"{model} with {data}" + f" for {asked}" * bool(asked)
    if asked and asked not in served:
        raise Misfit(pair, f"{data} does not serve task={asked}. It serves {', '.join(served)}.")
    if asked and asked not in both:
        raise Misfit(pair, f"{model} does not fit task={asked}. These do: {', '.join(catalogue.models_for(asked))}.")
    if not both:
        others = ", ".join(catalogue.models_for(served[0]))
        raise Misfit(pair, f"{model} does not fit {data}, which is {served[0]} data. These do: {others}.")
    if not asked and len(both) > 1 and served[0] not in both:
        raise Misfit(pair, f"{model} fits {data} in several ways. Add {' or '.join(f'task={t}' for t in both)}.")
    return asked or both[0]


def own_data(model: str | None, asked: str | None) -> str:
    """The data set that reads a table from Python."""
    readers = {name: entry["_tasks_"] for name, entry in catalogue.entries("data").items() if "path" in entry}
    wanted = [asked] if asked else of("model", model) if model else ["series"]
    fitting = [name for name, served in readers.items() if name.startswith("custom_") and set(served) & set(wanted)]
    closest = [name for name in fitting if readers[name][0] in wanted] or fitting
    if wanted[0] in readers["custom_series"] or len(closest) == 1:
        return "custom_series" if wanted[0] in readers["custom_series"] else closest[0]
    choices = wanted if closest else list(catalogue.options("task"))
    raise UserError(f"Say what the table is for, with task= one of {', '.join(choices)}.")
