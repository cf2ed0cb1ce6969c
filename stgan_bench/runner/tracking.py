"""Weights & Biases. The run's own files are the truth: a failure here is noted, and costs nothing else."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import psutil
import torch

from stgan_bench import events
from stgan_bench.errors import UserError, describe
from stgan_bench.record import Record
from stgan_bench.runner.config import RunConfig, WandbConfig
from stgan_bench.runner.folder import RunFolder


def _client(settings: WandbConfig) -> Any:
    if settings.mode != "online":
        os.environ["WANDB_ERROR_REPORTING"] = "false"  # it would connect even when offline
    os.environ["WANDB_MODE"] = settings.mode
    import wandb

    return wandb


def require_login(settings: WandbConfig) -> None:
    if settings.mode == "online" and not _client(settings).login(prompt=False, verify=False):
        raise UserError("wandb.mode=online needs a key: run `wandb login`, or set WANDB_API_KEY.")


def _start(settings: WandbConfig, folder: Path, **details: Any) -> Any:
    wandb = _client(settings)
    folder.mkdir(parents=True, exist_ok=True)
    # Host name, paths, command line, git remote and console output stay on this machine.
    private = wandb.Settings(
        host="stgan-bench",
        console="off",
        silent=True,
        disable_git=True,
        save_code=False,
        x_disable_meta=True,
        x_disable_stats=True,  # its monitor records the host name; `_load` gives the figures instead
        x_save_requirements=False,
    )
    return wandb.init(
        mode=settings.mode, project=settings.project, entity=settings.entity, dir=folder, settings=private, **details
    )


def _load() -> dict[str, float]:
    figures = {"cpu_percent": psutil.cpu_percent(), "memory_mb": psutil.Process().memory_info().rss >> 20}
    if torch.cuda.is_initialized():
        figures["gpu_memory_mb"] = torch.cuda.memory_reserved() >> 20
    return {f"machine/{name}": value for name, value in figures.items()}


@contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        events.note(f"Weights & Biases failed, and the work goes on without it: {describe(error)}")


class Tracker:
    """Logs one run. Its seeds share a group, so that W&B aggregates them."""

    def __init__(self, config: RunConfig, folder: RunFolder, record: Record) -> None:
        self.config, self.folder, self.record = config, folder, record
        self.run: Any = None
        self.phases: set[str] = set()

    def __enter__(self) -> Self:
        if self.config.wandb.mode != "disabled":
            record = self.record
            settings = self.config.model_dump(mode="json", include={"model", "data", "preset", "seed"})
            settings["data"].pop("path", None)
            with _harmless():
                self.run = _start(
                    self.config.wandb,
                    self.folder.path,
                    name=f"{record.model}-{record.data}-seed{record.seed}",
                    group=f"{record.model}-{record.data}-{record.config_id}",
                    job_type="train",
                    tags=[record.task, record.preset],
                    config=settings,
                )
        return self

    def log(self, row: Mapping[str, Any]) -> None:
        run, phase, self.run = self.run, row["phase"], None
        if run:
            with _harmless():
                if phase not in self.phases:
                    self.phases.add(phase)
                    run.define_metric(f"{phase}/*", step_metric=f"{phase}/iteration")
                run.log({f"{phase}/{name}": value for name, value in row.items() if name != "phase"} | _load())
                self.run = run
            if not self.run:
                with _harmless():
                    run.finish(exit_code=1)

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if not self.run:
            return
        record, wandb = self.record, _client(self.config.wandb)
        with _harmless():
            figures = record.model_dump(include={"status", "validation", "seconds", "peak_memory_mb", "hardware"})
            self.run.summary.update(figures | record.scores)
            # Plots of real records are not logged, since a W&B project is easily shared.
            shareable = [] if "samples" in record.real_records else sorted(self.folder.plots.glob("*.png"))
            plots = [plot for plot in shareable if f"plots/{plot.name}" not in record.real_records]
            self.run.log({f"plots/{plot.stem}": wandb.Image(str(plot)) for plot in plots})
        with _harmless():
            folder = Path(self.run.dir).parent
            self.run.finish(exit_code=int(error is not None))
            if self.config.wandb.mode == "offline":
                events.note(f'W&B log, kept offline. To upload it: wandb sync "{os.path.relpath(folder)}"')


def log_table(settings: WandbConfig, folder: Path, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if settings.mode != "disabled":
        with _harmless(), _start(settings, folder, name="leaderboard", job_type="leaderboard") as run:
            run.log({"leaderboard": _client(settings).Table(columns=list(columns), data=list(map(list, rows)))})
