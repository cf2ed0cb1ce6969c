"""One run: data, model, training, samples, scores, report. Whatever its folder holds is not done again."""

import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import torch
from pydantic_core import to_jsonable_python

from stgan_bench import events
from stgan_bench.contracts import Dataset, Model, Split, Task
from stgan_bench.errors import Diverged, UserError, describe
from stgan_bench.io.digest import digest
from stgan_bench.record import PhaseInfo, Record, Status
from stgan_bench.runner import machine
from stgan_bench.runner.config import Node, RunConfig, arguments, locate
from stgan_bench.runner.fingerprint import code_files
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.report import write_report
from stgan_bench.runner.scoring import Scorer, find_metric
from stgan_bench.runner.tracking import Tracker, require_login
from stgan_bench.runner.trainer import Row, Trainer

CPU = torch.device("cpu")
LOCATIONS = ("path", "file", "files")  # endings of data settings that say where it lies; its hash says what it is


def load_task(data: Node) -> Task[Any, Any]:
    return locate(f"stgan_bench.tasks.{data['_task_']}.task.TASK")


def load_data(node: Node) -> Dataset:
    target, settings = arguments(node, Dataset, "data")  # type: ignore[type-abstract]
    return target(**settings)


def build_model(node: Node, spec: Any) -> Model:
    target, settings = arguments(node, Model, "model")  # type: ignore[type-abstract]
    return target(spec, **settings)  # type: ignore[call-arg]


class Scored:
    """Samples in a folder, with their record: what trained runs and samples made elsewhere have in common."""

    def __init__(self, config: RunConfig, data: Dataset, folder: RunFolder) -> None:
        self.config, self.data, self.folder = config, data, folder
        self.task = load_task(config.data)
        self.device = machine.pick_device(config.device)
        self.scorer = Scorer(self.task, data, config.metrics, self.device, config.output_dir / "cache")

    def new_record(self, config_id: str, **fields: Any) -> Record:
        return Record(
            status="interrupted",  # and so it stays if the process is killed
            task=self.task.name,
            model=self.config.model["_name_"],
            data=self.config.data["_name_"],
            preset=self.config.preset,
            seed=self.config.seed,
            variant=self.config.variant,
            config_id=config_id,
            rank_by=self.task.rank_by,
            data_hash=self.data.hash,
            split=self.data.split,
            about=self.data.describe(),
            started=datetime.now(UTC).isoformat(timespec="milliseconds"),
            **fields,
        )

    def computing(self) -> AbstractContextManager[None]:
        return machine.computing(self.device, self.config.threads, self.config.trainer.deterministic)

    @contextmanager
    def working(self, record: Record) -> Iterator[None]:
        """Whatever happens inside, the record on disk says so afterwards."""
        if not self.folder.samples.exists():  # from then on, the record keeps saying what made them
            record.versions, record.hardware = machine.versions(), machine.hardware(self.device)
            record.threads = self.config.threads
            self.folder.write_config(self.config)
            self._file(record, "interrupted")
        try:
            with self.computing():
                yield
        except BaseException as error:
            with suppress(OSError):  # on a full disk, the first error is the one to report
                if record.status != "done":
                    self._file_failure(record, error)
            raise
        self._file(record, "done")

    def _file_failure(self, record: Record, error: BaseException) -> None:
        if not isinstance(error, Exception):  # Ctrl-C, or a cluster that takes its node back
            self._file(record, "interrupted")
            return
        self._file(record, "diverged" if isinstance(error, Diverged) else "failed", describe(error))
        with self.folder.log.open("a", encoding="utf-8") as log:
            traceback.print_exception(error, file=log)

    def _file(self, record: Record, status: Status, error: str | None = None) -> None:
        record.status, record.error = status, error
        record.peak_memory_mb = max(record.peak_memory_mb, machine.peak_memory_mb())
        record.write(self.folder.result)

    def score_and_report(self, record: Record) -> None:
        started = time.perf_counter()
        samples = self.folder.read_samples()
        before = record.seconds["eval"]
        for _ in self.scorer.update(record, samples):  # a later failure must not cost this score
            record.seconds["eval"] = before + time.perf_counter() - started
            self._file(record, record.status)
        write_report(self.folder, record, self.task, self.data, samples, self.scorer.metrics)


class Run(Scored):
    """Making one checks every setting and writes nothing."""

    def __init__(self, config: RunConfig, data: Dataset | None = None) -> None:
        target, settings = arguments(config.model, Model, "model")  # type: ignore[type-abstract]
        data = data or load_data(config.data)
        data_settings = arguments(config.data, Dataset, "data")[1]  # type: ignore[type-abstract]
        identity = [settings, {key: value for key, value in data_settings.items() if not key.endswith(LOCATIONS)}]
        self.config_id = digest(config.preset, config.model["_target_"], to_jsonable_python(identity), data.hash)
        names = config.data["_name_"], config.model["_name_"], self.config_id, f"seed{config.seed}"
        super().__init__(config, data, RunFolder(config.output_dir.joinpath("runs", *names)))
        self.code_files = code_files(target.__module__)
        self.predictions: list[torch.Tensor] = []  # of a model that learns online
        require_login(config.wandb)
        with machine.seeded(config.seed, "weights", CPU):
            self.model = build_model(config.model, data.spec)

    def fresh_record(self) -> Record:
        last_history = [self.folder.latest.name] * bool(self.data.latest)
        return self.new_record(
            self.config_id,
            kind="baseline" if self.config.model.get("_baseline_") else "model",
            code=digest(self.code_files),
            code_files=self.code_files,
            real_records=["weights", "samples"] * self.model.holds_real_records + last_history,
        )

    def finished(self) -> Record | None:
        """The stored record, if running again would add nothing to it."""
        record = self.folder.read_record()
        if record is None or record.code_files != self.code_files:
            return None
        complete = record.status == "done" and not self.scorer.outdated(record) and self.folder.report.exists()
        return record if complete or record.status == "diverged" else None

    def execute(self) -> Record:
        with self.folder.locked():
            if record := self.finished():
                if record.status == "diverged":
                    raise Diverged(f"{record.error} To try the same run again, delete {self.folder.path}")
                events.note("This run is finished already: these are its stored scores.")
                return record
            record = self.current_record()
            with Tracker(self.config, self.folder, record) as tracker, self.working(record):
                if not self.folder.samples.exists():
                    self._train(record, tracker.log)
                    self.folder.write_model(self.model, self.data)
                    self._sample(record)
                self.score_and_report(record)
            return record

    def current_record(self) -> Record:
        """The stored record, unless other code trained it: that folder is moved to where nothing counts it."""
        record = self.folder.read_record()
        if record and record.code_files != self.code_files:
            changed = sorted({name for name, _ in record.code_files.items() ^ self.code_files.items()})
            aside = self.folder.move_aside(self.config.output_dir)
            events.note(f"{', '.join(changed)} changed, so this run starts afresh. The earlier one is in {aside}")
            record = None
        return record or self.fresh_record()

    def validate_only(self) -> float:
        """Train, and return the validation score. No test score is taken and no record is written."""
        with self.folder.locked(), self.computing():
            self._train(self.fresh_record(), lambda row: None)
            return self._validate(None)[0]

    def _train(self, record: Record, on_row: Callable[[Row], None]) -> None:
        started, settings = time.perf_counter(), self.config.trainer
        with machine.seeded(self.config.seed, "train", self.device):
            train = self.data.train(self.device)
            self.model.to(self.device).prepare(train)
            trainer = Trainer(
                self.model,
                self.model.phases(train),
                self._validate if self.data.split["validation"] else None,
                self.folder.checkpoint,
                settings.checkpoint_seconds,
                self.device.type == "cuda" and self._takes_graphs(),
                on_row,
                self.task.rounds(self.model, self.data, train),
            )
            set_up = time.perf_counter() - started
            try:
                trainer.fit()
            finally:
                record.phases = {name: PhaseInfo.model_validate(total) for name, total in trainer.totals.items()}
                record.seconds["train"] = set_up + trainer.seconds
                with suppress(OSError):
                    self.folder.write_history(trainer.history)
        self.predictions = trainer.predictions

    def _takes_graphs(self) -> bool:
        """A graph would silently freeze whatever a user's update computes in Python, so that takes their word."""
        if self.config.trainer.cuda_graphs != "auto":
            return self.config.trainer.cuda_graphs
        if not (ours := type(self.model).__module__.startswith("stgan_bench.")):
            events.note("Your own model runs without CUDA graphs, unless you set trainer.cuda_graphs=true.")
        return ours

    def _draw(self, split: Split) -> Any:
        if self.predictions:
            return self.task.collect(self.predictions, self.data, split)
        with machine.seeded(self.config.seed, split, self.device), torch.no_grad():
            return self.task.draw(self.model.eval(), self.data, split)

    def _validate(self, name: str | None) -> tuple[float, bool]:
        metric = find_metric(self.task, name or self.task.rank_by)
        [(_, score)] = self.scorer.score([metric], self._draw("validation"), "validation")
        if score is None:
            raise UserError(f"{metric.name} is not defined for this model, so it cannot validate it.")
        return score, metric.better == "lower"

    def _sample(self, record: Record) -> None:
        started = time.perf_counter()
        if self.data.split["validation"]:
            record.validation = self._validate(None)[0]
        samples = self._draw("test")
        record.seconds["eval"] += time.perf_counter() - started
        self._file(record, record.status)
        self.folder.write_samples(samples)
