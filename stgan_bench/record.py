"""`result.json`: what a run says about itself, and all that a leaderboard is built from."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text

type Status = Literal["done", "diverged", "interrupted", "failed"]


class MetricInfo(BaseModel):
    version: int
    better: Literal["lower", "higher"] | None
    guard: bool = False  # the other scores mislead without it, so no filter hides it

    @property
    def arrow(self) -> str:
        return {"lower": "↓", "higher": "↑", None: ""}[self.better]


class PhaseInfo(BaseModel):
    iterations: int = 0
    seconds: float = 0.0  # of the updates alone


class Record(BaseModel):
    format: Literal[1] = 1
    status: Status
    error: str | None = None
    task: str
    model: str
    data: str
    preset: str
    seed: int
    variant: list[str] = []  # the overrides by which the settings differ from the preset
    kind: Literal["model", "baseline", "external"] = "model"
    published: bool = False  # one of ours, shown beside a user's own
    config_id: str

    rank_by: str
    validation: FiniteFloat | None = None
    scores: dict[str, FiniteFloat] = {}
    real: dict[str, FiniteFloat] = {}  # what real data scores
    metrics: dict[str, MetricInfo] = {}
    flags: dict[str, str] = {}
    real_records: list[str] = []  # the parts of the run folder that hold real records

    seconds: dict[str, float] = Field(default_factory=lambda: {"train": 0.0, "eval": 0.0})
    phases: dict[str, PhaseInfo] = {}

    data_hash: str
    split: dict[str, int]
    about: dict[str, str] = {}  # the data, as it describes itself
    code: str  # the fingerprint of the code that trained it
    code_files: dict[str, str] = {}
    started: str  # UTC, ISO 8601
    versions: dict[str, str] = {}
    hardware: dict[str, str] = {}
    threads: int = 1
    peak_memory_mb: int = 0

    def command(self, seeds: Sequence[int]) -> str:
        """The shell command that makes this run, for these seeds."""
        sweep = ["-m"] if len(seeds) > 1 else []
        choices = [f"model={self.model}", f"data={self.data}", f"preset={self.preset}", *self.variant]
        return shlex.join(["stgan-bench", "train", *sweep, *choices, "seed=" + ",".join(map(str, seeds))])

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=1) + "\n")

    @classmethod
    def read(cls, path: Path) -> Record:
        return cls.parse(path.read_bytes(), str(path))

    @classmethod
    def parse(cls, text: bytes, source: str) -> Record:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format",):
                raise UserError(f"{source} has format {first['input']}: upgrade stgan-bench to read it.") from error
            field = "".join(f"{key}: " for key in first["loc"])
            raise UserError(f"{source} is not a run record ({field}{first['msg']}).") from error
