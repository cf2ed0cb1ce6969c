"""What the commands do, from Python and by the same code. Settings are the command line's, as a dict."""

import io
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stgan_bench.cli import catalogue, compose, display
from stgan_bench.cli.arguments import TEXT_KEYS, override
from stgan_bench.cli.commands import eval as evaluate
from stgan_bench.io.atomic import write_bytes
from stgan_bench.io.digest import digest
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import gather
from stgan_bench.record import Record
from stgan_bench.runner import run, stored
from stgan_bench.runner.config import Machine, RunConfig, check
from stgan_bench.runner.folder import RunFolder

type Table = pd.DataFrame | np.ndarray
type Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    """A run's folder."""

    path: Path

    @property
    def record(self) -> Record:
        """Its `result.json`."""
        return Record.read(RunFolder(self.path).result)

    @property
    def scores(self) -> dict[str, float]:
        return self.record.scores

    def sample(
        self,
        n: int | None = None,
        *,
        seed: int = 0,
        input: Table | str | Path | None = None,
        label: str | int | None = None,
        times: Sequence[float] | None = None,
        device: str = "auto",
    ) -> pd.DataFrame:
        """The table that `stgan-bench sample` writes."""
        with tempfile.TemporaryDirectory() as folder:
            out, machine = Path(folder, "samples.parquet"), Machine(device=device, threads=1)
            history = None if input is None else _file(input, Path(folder))
            name = None if label is None else str(label)
            stored.export(RunFolder(self.path), n, out, seed, machine, input=history, label=name, times=times)
            return pd.read_parquet(out)

    def score(self, metrics: str | Sequence[str] = "standard", *, progress: bool = True) -> dict[str, float]:
        """Adds a suite, or single metrics, to its scores."""
        output_dir = RunFolder(self.path).read_config().output_dir
        with _shown(progress):
            record, _ = evaluate.score(_overrides({"run": self.path, "metrics": metrics, "output_dir": output_dir}))
        return record.scores


def load_run(path: str | Path, *, config_dir: str | Path | None = None) -> Run:
    """`config_dir` is the folder of your own model, if the run has one."""
    catalogue.add_user_dir(None if config_dir is None else Path(config_dir))
    return Run(RunFolder.open(Path(path)).path)


def train(
    model: str,
    data: str | Table,
    settings: Settings | None = None,
    *,
    task: str = "series",
    config_dir: str | Path | None = None,
    progress: bool = True,
    **options: Any,
) -> Run:
    """`train("timegan", frame, {"data.window": 48}, preset="quick", seed=1)`.

    A DataFrame or an array is data of `task`. A copy is kept in `<output_dir>/inputs`, for scoring again.
    """
    catalogue.add_user_dir(None if config_dir is None else Path(config_dir))
    overrides = _overrides({"model": model, **_data(data, task, options), **(settings or {}), **options})
    with _shown(progress):
        planned = run.Run(check(RunConfig, compose.run_values(overrides)))
        if progress:
            display.show_facts(planned.data.describe())
        planned.execute()
    return Run(planned.folder.path)


def score(
    samples: Table | str | Path,
    data: str | Table,
    name: str,
    settings: Settings | None = None,
    *,
    task: str = "series",
    progress: bool = True,
    **options: Any,
) -> Run:
    """Scores samples made elsewhere, and files them in the leaderboard under `name`."""
    with tempfile.TemporaryDirectory() as folder, _shown(progress):
        given = {"samples": _file(samples, Path(folder)), "name": name, **_data(data, task, options)}
        return Run(evaluate.score(_overrides(given | {**(settings or {}), **options}))[1].path)


def get_leaderboard(
    output_dir: str | Path = "outputs", *, merge: Sequence[str | Path] = (), published: bool = False
) -> pd.DataFrame:
    """The rows of `leaderboard.csv`. Nothing is written."""
    rows = rows_of(gather(Path(output_dir), list(map(Path, merge)), published))
    return pd.DataFrame(formats.long_form(rows), columns=formats.COLUMNS)


def _shown(progress: bool) -> AbstractContextManager[None]:
    return display.showing_progress() if progress else nullcontext()


def _data(data: str | Table, task: str, options: Settings) -> dict[str, Any]:
    if isinstance(data, str):
        return {"data": data}
    return {"data": f"custom_{task}", "data.path": _file(data, Path(options.get("output_dir", "outputs"), "inputs"))}


def _file(content: Table | str | Path, folder: Path) -> Path:
    if isinstance(content, str | Path):
        return Path(content)
    buffer = io.BytesIO()
    if isinstance(content, pd.DataFrame):
        mixed = {name: str for name, kind in content.dtypes.items() if kind == np.dtype(object)}
        content.astype(mixed).rename(columns=str).to_parquet(buffer)
    else:
        np.save(buffer, content, allow_pickle=False)
    path = folder.expanduser() / (
        digest(buffer.getvalue()) + (".parquet" if isinstance(content, pd.DataFrame) else ".npy")
    )
    write_bytes(path, buffer.getvalue())
    return path


def _overrides(settings: Settings) -> list[str]:
    typed = (
        f"{key}={value}" if key in TEXT_KEYS else compose.as_override(key, value) for key, value in settings.items()
    )
    return [override(setting, catalogue.GROUPS) for setting in typed]
