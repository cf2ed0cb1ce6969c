from collections.abc import Sequence
from typing import Any

from rich.table import Column

from stgan_bench.cli import display
from stgan_bench.config import catalogue, compose
from stgan_bench.config.overrides import typed
from stgan_bench.errors import UserError, unknown
from stgan_bench.io.download import data_folder

type Entries = dict[str, dict[str, Any]]


def run(overrides: Sequence[str]) -> None:
    only = compose.settings("list", overrides)["only"]
    for group, names in only.items():
        if group not in ("task", "model", "data"):
            raise UserError("list takes task=, model= and data=.")
        if absent := [name for name in names if name not in catalogue.options(group)]:
            raise unknown(group, absent[0], catalogue.options(group))
    models, data = (
        {name: entry for name, entry in catalogue.entries(group).items() if name in (only[group] or [name])}
        for group in ("model", "data")
    )
    tasks = [
        task
        for task in sorted(only["task"] or catalogue.options("task"), key=lambda name: name != "series")
        if _serving(task, models) and _serving(task, data)
    ]
    if not tasks:
        raise UserError("These have no task in common.")
    for task in tasks:
        _show_task(task, _serving(task, models), _serving(task, data))
    for name in only["model"]:
        if fitting := [task for task in tasks if task in models[name]["_tasks_"]]:
            _show_settings(name, fitting[0])
    if any("_fidelity_" in model for model in models.values()):
        display.say("A model is built from its authors' code, from its paper or from a description, or it is ours.")
    if not any(only.values()):
        display.say("A model fits the data sets of its tasks. Where it fits one in several ways, task= chooses.")
        display.say(f"Public data is kept in {data_folder()} (STGAN_DATA_DIR).")
        display.say(f"Experiments: {', '.join(catalogue.options('experiment'))}")
        display.say("task=, model= and data= narrow this list, and model= explains that model's settings.")


def _serving(task: str, entries: Entries) -> Entries:
    return {name: entry for name, entry in entries.items() if task in entry.get("_tasks_", [])}


def _show_task(task: str, models: Entries, data: Entries) -> None:
    rows = display.table(Column(f"{task} task", no_wrap=True), Column("", no_wrap=True, style="dim"), "")
    for name, model in sorted(models.items(), key=lambda pair: pair[1].get("_baseline_", False)):
        kind = "baseline" if model.get("_baseline_") else model.get("_fidelity_", "")
        rows.add_row(f"model={name}", kind, model.get("_about_", ""))
    for name, entry in data.items():
        rows.add_row(f"data={name}", _whereabouts(entry), entry.get("_about_", ""))
    display.console.print(rows)


def _show_settings(model: str, task: str) -> None:
    presets = [compose.flat(compose.model_at(model, task, preset)) for preset in compose.PRESETS]
    comments = catalogue.comments("model", model)
    values = (Column(preset, overflow="fold") for preset in compose.PRESETS)
    rows = display.table(Column(f"settings of {model}", no_wrap=True), *values, "meaning")
    for key in presets[0]:
        if not key.startswith("_"):
            shown = (typed("", preset[key]).removeprefix("=") for preset in presets)
            rows.add_row(f"model.{key}", *shown, comments.get(key, ""))
    if rows.row_count:
        display.console.print(rows)
        display.say("Some data sets have tuned values: train with --cfg job shows those.")
    else:
        display.say(f"{model} has no settings.")


def _whereabouts(entry: dict[str, Any]) -> str:
    if "path" in entry:
        return "your file"
    files = [entry["file"]] if "file" in entry else list(entry.get("files", {}).values())
    if not files:
        return "built in"
    return "on disk" if all((data_folder() / file["path"]).exists() for file in files) else "downloads"
