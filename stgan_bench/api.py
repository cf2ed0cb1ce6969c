"""What the commands do, from Python and by the same code. Settings are the command line's, as a dict."""

import io
import random
import secrets
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_type_hints

import numpy as np
import pandas as pd
import torch
import yaml

from stgan_bench.cli import display
from stgan_bench.cli.commands import eval as evaluate
from stgan_bench.config import catalogue, compose, tasks
from stgan_bench.contracts import Model
from stgan_bench.errors import UserError, unknown
from stgan_bench.io.atomic import write_bytes, write_text
from stgan_bench.io.digest import digest
from stgan_bench.leaderboard import formats
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.store import gather
from stgan_bench.records.record import Record
from stgan_bench.runner import run, stored
from stgan_bench.runner.config import HANDED_IN, Machine, RunConfig, check
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.parts import load_task
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec

if TYPE_CHECKING:
    import networkx as nx

type Table = pd.DataFrame | pd.Series | np.ndarray | nx.Graph
type Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    """A run's folder."""

    path: Path
    config_dir: Path | None = None  # of your own model

    @property
    def record(self) -> Record:
        """Its `result.json`."""
        return Record.read(RunFolder(self.path).result)

    @property
    def scores(self) -> dict[str, float]:
        return self.record.scores

    @cached_property
    def model(self) -> Model:
        """The trained module, on the CPU."""
        with _as_a_guest(self.config_dir):
            return stored.trained(RunFolder(self.path)).model(torch.device("cpu"))

    @property
    def history(self) -> pd.DataFrame:
        """The losses and validation scores, by phase and iteration."""
        return pd.read_csv(RunFolder(self.path).history)

    def sample(
        self,
        n: int | None = None,
        *,
        seed: int | None = None,
        input: Table | str | Path | None = None,
        label: str | int | None = None,
        times: Sequence[float] | None = None,
        where: Mapping[str, Any] | None = None,
        missing: bool | None = None,
        draws: bool | None = None,
        threshold: float | None = None,
        visited: bool | None = None,
        start: str | date | None = None,
        length: int | None = None,
        device: str = "auto",
    ) -> pd.DataFrame:
        """The table that `stgan-bench sample` writes. Without a seed, each call gives fresh draws."""
        for key, count in (("n", n), ("length", length)):
            if count is not None and not (isinstance(count, int | np.integer) and count > 0):
                raise UserError(f"{key}={count} is not possible: it should be a whole number above 0.")
        seed = secrets.randbits(32) if seed is None else seed
        with _as_a_guest(self.config_dir), tempfile.TemporaryDirectory() as folder:
            out, machine = Path(folder, "samples.parquet"), Machine(device=device, threads=1)
            asked: dict[str, Any] = {
                "times": times,
                "where": where,
                "missing": missing,
                "length": length,
                "draws": draws,
                "threshold": threshold,
                "visited": visited,
            }
            asked |= {key: str(value) for key, value in (("label", label), ("start", start)) if value is not None}
            history = None if input is None else _file(input, Path(folder))
            stored.export(RunFolder(self.path), n, out, seed, machine, input=history, **asked)
            return pd.read_parquet(out)

    def score(
        self, metrics: str | Sequence[str] = "standard", settings: Settings | None = None, *, progress: bool = True
    ) -> dict[str, float]:
        """Adds a suite, or single metrics, to its scores."""
        config = RunFolder(self.path).read_config()
        as_trained = {"output_dir": config.output_dir} | {f"wandb.{key}": value for key, value in config.wandb}
        with _as_a_guest(self.config_dir, progress):
            given = {"run": self.path, "metrics": metrics} | as_trained | {**(settings or {})}
            record, _ = evaluate.score([], given)
        return record.scores


def load_run(path: str | Path, *, config_dir: str | Path | None = None) -> Run:
    """`config_dir` is the folder of your own model, if the run has one."""
    return Run(RunFolder.open(Path(path)).path, _absolute(config_dir))


def train(
    model: str | type[Model],
    data: str | Table,
    settings: Settings | None = None,
    *,
    task: str | None = None,
    config_dir: str | Path | None = None,
    progress: bool = True,
    **options: Any,
) -> Run:
    """`train("timegan", frame, {"data.window": 48}, preset="quick", seed=1)`.

    The model may also be a class of your own. A table, an array or a networkx graph is data for the model's task, or
    for `task` if it has several. A copy is kept in `<output_dir>/inputs`, for scoring again.
    """
    classes = [] if isinstance(model, str) else [Path(options.get("output_dir", "outputs"), "inputs").expanduser()]
    name = model if isinstance(model, str) else _entry_for(model, task, classes[0])
    with _as_a_guest(config_dir, progress), catalogue.including(classes):
        given = {"model": name, **_data(data, name, task, options), **(settings or {}), **options}
        planned = run.Run(check(RunConfig, compose.run_values([], given=given)))
        if progress:
            display.show_facts(planned.data.describe())
        planned.execute()
    return Run(planned.folder.path, _absolute(config_dir))


def score(
    samples: Table | str | Path,
    data: str | Table,
    name: str,
    settings: Settings | None = None,
    *,
    task: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Run:
    """Scores samples made elsewhere, and files them in the leaderboard under `name`."""
    with tempfile.TemporaryDirectory() as folder, _as_a_guest(None, progress):
        given = {"samples": _file(samples, Path(folder)), "name": name, **_data(data, None, task, options)}
        return Run(evaluate.score([], given | {**(settings or {}), **options})[1].path)


def get_leaderboard(
    output_dir: str | Path = "outputs",
    *,
    merge: Sequence[str | Path] = (),
    published: bool = False,
    revisions: Literal["last", "all"] = "last",
) -> pd.DataFrame:
    """The rows of `leaderboard.csv`. Nothing is written."""
    found = gather(Path(output_dir), list(map(Path, merge)), published)
    for message in found.damaged:
        warnings.warn(message, stacklevel=2)
    lines = Leaderboard(found.records, earlier=revisions == "all").long_form()
    return pd.DataFrame(lines, columns=formats.COLUMNS)


@contextmanager
def _as_a_guest(config_dir: str | Path | None, progress: bool = False) -> Iterator[None]:
    """The caller's import path is put back, and so is its random state, which some libraries draw from as they load."""
    state = random.getstate()
    try:
        with catalogue.including(filter(None, [config_dir])), display.showing_progress() if progress else nullcontext():
            yield
    finally:
        random.setstate(state)


def _absolute(folder: str | Path | None) -> Path | None:
    return None if folder is None else Path(folder).expanduser().absolute()


def _data(data: str | Table, model: str | None, task: str | None, options: Settings) -> dict[str, Any]:
    chosen = {"task": task} if task else {}
    if isinstance(data, str):
        return {"data": data} | chosen
    if model and model not in catalogue.options("model"):
        raise unknown("model", model, catalogue.options("model"))
    path = _file(data, Path(options.get("output_dir", "outputs"), "inputs"))
    return {
        "data": "custom_graph" if path.suffix == ".graphml" else tasks.own_data(model, task),
        "data.path": path,
    } | chosen


def _file(content: Table | str | Path, folder: Path) -> Path:
    if isinstance(content, str | Path):
        return Path(content)
    buffer = io.BytesIO()
    if isinstance(content, pd.DataFrame | pd.Series):
        suffix, frame = (
            ".parquet",
            content.to_frame(content.name or "value") if isinstance(content, pd.Series) else content,
        )
        frame = frame.set_axis(
            [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame], axis=1
        )
        if frame.columns.has_duplicates:
            raise UserError(
                f"The table has two columns named '{frame.columns[frame.columns.duplicated()][0]}'. Rename one."
            )
        frame.astype({name: str for name, kind in frame.dtypes.items() if kind == np.dtype(object)}).to_parquet(buffer)
    elif hasattr(content, "is_directed"):
        suffix = _write_graph(content, buffer)
    else:
        suffix = ".npy"
        np.save(buffer, content, allow_pickle=False)
    path = folder.expanduser() / (digest(buffer.getvalue()) + suffix)
    write_bytes(path, buffer.getvalue())
    return path


def _write_graph(graph: nx.Graph, buffer: io.BytesIO) -> str:
    """GraphML holds only plain values, so all but the weights stay behind."""
    import networkx as nx

    plain = nx.DiGraph() if graph.is_directed() else nx.Graph()
    plain.add_nodes_from(map(str, graph))
    plain.add_weighted_edges_from((str(i), str(j), float(w)) for i, j, w in graph.edges(data="weight", default=1))
    nx.write_graphml_xml(plain, buffer)
    return ".graphml"


def _entry_for(kind: type[Model], task: str | None, folder: Path) -> str:
    """The name of a YAML file for a class, which is written to `folder`. It extends that of a built-in parent."""
    known = {
        entry.get("_target_"): name
        for name, entry in sorted(catalogue.entries("model").items(), key=lambda item: -len(item[0]))
    }
    target, *parents = (f"{each.__module__}.{each.__qualname__}" for each in kind.__mro__)
    if target.startswith("stgan_bench.") and target in known:
        return known[target]
    HANDED_IN[target] = kind
    parent = next((known[name] for name in parents if name in known), None)
    spec = get_type_hints(kind.__init__).get("spec", SeriesSpec if issubclass(kind, SeriesModel) else None)
    fitting = [
        name for name in catalogue.options("task") if spec in (None, load_task(catalogue.entry("task", name)).spec_type)
    ]
    entry: dict[str, Any] = {"_target_": target, "_about_": "A class from Python", "_fidelity_": None, "_revision_": 0}
    entry |= {"defaults": [parent, "_self_"]} if parent else {"_tasks_": [task] if task else fitting}
    write_text(folder / "model" / f"{kind.__name__}.yaml", yaml.safe_dump(entry))
    return kind.__name__
