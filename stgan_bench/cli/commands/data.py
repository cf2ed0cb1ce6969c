from collections.abc import Sequence
from pathlib import Path

from stgan_bench.cli import display
from stgan_bench.config import compose
from stgan_bench.errors import UserError


def run(overrides: Sequence[str]) -> None:
    values = compose.settings("data", overrides)
    if "data" not in values:
        raise UserError("Name a data set, as in data=stocks. `stgan-bench list` shows them all.")
    node, out = values["data"], values["out"] and Path(values["out"]).expanduser()
    if out and out.exists() and any(out.iterdir()) and not values["overwrite"]:
        raise UserError(f"{out} is not empty. Choose another out=, or add overwrite=true.")

    from stgan_bench.runner.parts import load_data, load_task

    with display.showing_progress():
        data = load_data(node)
        display.say(f"{node['_name_']}: {node.get('_about_', '')}", "bold")
        display.show_facts({"task": node["_task_"], **data.describe(), "hash": data.hash})
        if out:
            load_task(node).export_splits(data, out)
            display.say(f"Wrote to {out}: {', '.join(sorted(file.name for file in out.iterdir()))}")
