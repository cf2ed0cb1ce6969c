"""What the leaderboard's page shows beyond its records: from the catalogue, the tasks and the run folders."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from stgan_bench.config import catalogue
from stgan_bench.leaderboard.page import Extras
from stgan_bench.leaderboard.store import Found
from stgan_bench.records.record import Record


def extras(found: Found, folder: Path) -> Extras:
    """For a page in this folder."""
    fidelity = {
        name: model["_fidelity_"] for name, model in catalogue.entries("model").items() if "_fidelity_" in model
    }
    return Extras(fidelity, _readings(found.records), _reports(found, folder))


def _readings(records: Sequence[Record]) -> dict[tuple[str, str], str]:
    """Only earlier records lack them, and only then is torch loaded."""
    tasks = {record.task for record in records if not all(info.reading for info in record.metrics.values())}
    if not (tasks := tasks & set(catalogue.options("task"))):
        return {}
    from stgan_bench.runner.parts import load_task

    return {(task, metric.name): metric.reading for task in tasks for metric in load_task({"_task_": task}).metrics}


def _reports(found: Found, folder: Path) -> dict[int, str]:
    """A page that is written outside the output folder is for others, and says nothing of this machine's folders."""
    if not (found.output_dir and folder.resolve().is_relative_to(found.output_dir.resolve())):
        return {}
    files = {id(record): found.folder_of(record) / "report.html" for record in found.records if found.is_local(record)}
    return {key: quote(Path(os.path.relpath(file, folder)).as_posix()) for key, file in files.items() if file.exists()}
