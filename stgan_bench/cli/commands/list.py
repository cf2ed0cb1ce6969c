from collections.abc import Sequence
from typing import Any

from rich.table import Column

from stgan_bench.cli import display
from stgan_bench.config import catalogue
from stgan_bench.io.download import data_folder


def run(overrides: Sequence[str]) -> None:
    models, data = catalogue.entries("model"), catalogue.entries("data")
    for task in sorted(catalogue.options("task"), key=lambda name: name != "series"):
        rows = display.table(Column(f"{task} task", no_wrap=True), Column("", no_wrap=True, style="dim"), "")
        for name in sorted(catalogue.models_for(task), key=lambda name: models[name].get("_baseline_", False)):
            kind = "baseline" if models[name].get("_baseline_") else ""
            rows.add_row(f"model={name}", kind, models[name].get("_about_", ""))
        for name, entry in data.items():
            if task in entry.get("_tasks_", []):
                rows.add_row(f"data={name}", _whereabouts(entry), entry.get("_about_", ""))
        display.console.print(rows)
    display.say("A model fits the data sets of its tasks. Where it fits one in several ways, task= chooses.")
    display.say(f"Public data is kept in {data_folder()} (STGAN_DATA_DIR).")
    display.say(f"Experiments: {', '.join(catalogue.options('experiment'))}")


def _whereabouts(entry: dict[str, Any]) -> str:
    if "path" in entry:
        return "your file"
    files = [entry["file"]] if "file" in entry else list(entry.get("files", {}).values())
    if not files:
        return "built in"
    return "on disk" if all((data_folder() / file["path"]).exists() for file in files) else "downloads"
