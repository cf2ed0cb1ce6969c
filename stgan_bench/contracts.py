"""What the runner asks of a task, a data set, a model and a metric."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import NonNegativeInt, PositiveInt, TypeAdapter
from torch import Tensor, nn

from stgan_bench.errors import Diverged, UserError
from stgan_bench.io.digest import digest
from stgan_bench.nn.settings import Fraction, Group

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colorizer import ColorizingArtist
    from matplotlib.figure import Figure

type Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")
ALL = "all"  # in `Dataset.origins`, the part that tests of a whole that is held out. Of one that is not, it is ""
type Losses = Mapping[str, Tensor]
type Scores = Mapping[str, float]


class Dataset(ABC):
    """A source, split for one task. Built as `Dataset(source, **settings)`, with the settings in the
    task's YAML file."""

    spec: Any  # a dataclass of shapes and names: all that a model or an export needs, without the data
    values_hash: str  # of the values and their split, which is all that scores depend on
    own = False  # a user's
    private: Sequence[str] = ()  # the parts of a run that give records of a user's data away, whatever the model
    split: dict[str, int]  # how many examples each split holds
    origins: Mapping[str, str] = {}  # a hash of each whole that it was cut from, and of the part of that which tests
    particulars: Sequence[NDArray] = ()  # of a user's data: its times and ids, where `spec` does not hold them
    latest: Mapping[str, NDArray] = {}  # the end of the data, which a forecaster's `sample` continues by default

    @cached_property
    def hash(self) -> str:
        """For own data, also of all else that an export carries: the names, times and places."""
        if not self.own:
            return self.values_hash
        latest = map(np.asarray, self.latest.values())
        return digest(self.values_hash, TypeAdapter(type(self.spec)).dump_json(self.spec), *latest, *self.particulars)

    @abstractmethod
    def train(self, device: torch.device) -> Any:
        """All that a model may learn from."""

    @abstractmethod
    def describe(self) -> dict[str, str]:
        """What was read and how it was understood, a line for each heading."""


@dataclass(frozen=True)
class Update:
    """`step(draw())` steps its own optimisers and returns named losses.

    `step` never reads a tensor's value on the host, so that it can be replayed as a CUDA graph.
    """

    step: Callable[[Any], Losses]
    draw: Callable[[], Any]  # a fresh batch: a tensor, or a named tuple of tensors
    times: int = 1
    every: int = 1


@dataclass(frozen=True)
class Monitor:
    """A validation score that is taken during a phase, to stop it or to choose its weights."""

    every: int
    metric: str | None = None  # by default, the one that the task ranks by
    patience: int | None = None  # checks in a row without a new best
    target: float | None = None
    keep: Literal["best", "last"] = "best"


@dataclass(frozen=True)
class Phase:
    name: str
    iterations: int
    updates: Sequence[Update]
    optimizers: Sequence[torch.optim.Optimizer]
    monitor: Monitor | None = None
    average: float = 0.0  # decay of the moving average of the weights that is validated and kept
    schedulers: Sequence[torch.optim.lr_scheduler.LRScheduler] = ()  # the trainer steps them, and saves them


class Schedule(Group):
    """The settings of a model's last phase."""

    batch_size: PositiveInt
    iterations: NonNegativeInt
    average: Fraction = 0
    validate_every: PositiveInt | None = None

    def monitor_of_phase(self) -> Monitor | None:
        return Monitor(self.validate_every) if self.validate_every else None

    def phase(self, name: str, updates: Sequence[Update], *optimizers: torch.optim.Optimizer) -> Phase:
        return Phase(name, self.iterations, updates, optimizers, self.monitor_of_phase(), self.average)


@dataclass(frozen=True)
class Abilities:
    """What a model can do, as it is set. Its task asks nothing else of it."""

    gaps: bool = False  # in its training data
    labels: tuple[str, ...] = ()  # that it can be asked for
    invents_labels: bool = False  # they are codes of its own, not the data's
    times: bool = False  # it samples between the steps
    calendar: bool = False  # it generates for the dates that it is asked for
    fills: bool = False  # it keeps the values that it is given, and draws the others
    varies: bool = False  # it makes variants of the training examples that it is asked for
    any_length: bool = False
    images: bool = False  # it looks at the ground around a pedestrian
    online: bool = False  # its phases run again before each prediction


class Model(nn.Module, ABC):
    """Built as `Model(spec, **settings)`. It knows nothing of files, logging, seeds, devices or scores."""

    can = Abilities()
    holds_real_records = False  # in its weights and its samples
    weights_hold_records = False  # although its samples do not; `prepare` may set it
    iteration: Tensor  # counted from 0 in each phase, by the trainer

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("iteration", torch.zeros(()), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.iteration.device

    def prepare(self, train: Any) -> None:
        """Closed-form fitting, kept in buffers."""

    def phases(self, train: Any) -> Sequence[Phase]:
        return []

    def finish(self, train: Any) -> None:
        """Closed-form fitting that needs the trained weights, such as a threshold."""

    @abstractmethod
    def sample(self, n: int, context: Any) -> Any:
        """`n` draws in real units. For a forecaster, the context is the history."""


@torch.no_grad()
def sampled(model: Model, n: int, context: Any, shape: tuple[int, ...]) -> NDArray:
    """`model.sample(n, context)` as a finite float64 array, with `shape` for each draw."""
    draws = model.sample(n, context).double().cpu().numpy()
    if draws.shape != (n, *shape):
        raise UserError(f"The model's sample({n}) has shape {draws.shape}; expected {(n, *shape)}.")
    if not np.isfinite(draws).all():
        raise Diverged("Training diverged: the model's samples are not finite.")
    return draws


@dataclass(frozen=True)
class Trial[Data: Dataset, Samples]:
    """What a metric sees: never the model."""

    data: Data
    samples: Samples  # an array, or a dict of arrays
    split: Split
    device: torch.device
    beside: Mapping[str, NDArray] = field(default_factory=dict)  # what else was stored with an array, such as labels

    @classmethod
    def of(cls, data: Data, stored: Any, split: Split, device: torch.device) -> Trial[Data, Any]:
        if isinstance(stored, dict) and "samples" in stored:
            return cls(data, stored["samples"], split, device, stored)
        return cls(data, stored, split, device)


@dataclass(frozen=True)
class Metric:
    """One score. Metrics that share work share `compute`, which returns all their scores by name."""

    name: str
    compute: Callable[[Trial[Any, Any]], Scores]
    better: Literal["lower", "higher"] | None  # None: to be compared with the real data's value
    reading: str  # one line on how to read it
    version: int = 1  # raise it when the value changes: stored runs are then scored again
    held_out: bool = True  # False if it needs the training split only
    real: Split | None = None  # the split that stands in for samples, to show what real data scores


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure
    shows_real_records: bool = False
    frames: Sequence[Callable[[], None]] = ()  # an animation: each call moves the figure on


@dataclass(frozen=True)
class Breakdown:
    """Scores for each part of the data. The first score orders the parts, and the verdict names the weakest."""

    by: str  # what one part is: a column, a place, a horizon
    names: Sequence[str]
    scores: Mapping[str, NDArray]  # by a metric's name, with a value for each part
    facts: Mapping[str, NDArray] = field(default_factory=dict)  # what helps to read them, by its heading
    shows_real_records: bool = False  # then only the report names its parts


class Views[Data, Samples](Protocol):
    """How a task's samples are shown: the module `plots` in its folder."""

    def plots(self, data: Data, samples: Samples) -> Iterator[Plot]: ...

    def breakdowns(self, data: Data, samples: Samples) -> Iterator[Breakdown]: ...

    def glance(self, panel: Axes, data: Data, samples: Samples | None) -> ColorizingArtist | None:
        """Draws the samples, or else the real data, in one small panel. Returns what needs a colour bar."""


@dataclass(frozen=True)
class Export:
    """What `sample` was asked for. A task that takes more extends it."""

    n: int
    out: Path
    overwrite: bool = False
    latest: Mapping[str, NDArray] = field(default_factory=dict)  # the data set's
    reading: Mapping[str, Any] = field(default_factory=dict)  # the arguments with which a user's file was read
    source: Callable[[], Any] | None = None  # reads the run's own data again

    def beside(self, ending: str) -> Path:
        """A second file, named after `out`."""
        path = self.out.with_suffix(ending)
        if path.exists() and not self.overwrite:
            raise UserError(f"{path} exists. Choose another out=, or add overwrite=true.")
        return path

    def chunks(self, size: int) -> Iterator[tuple[int, int]]:
        """How many samples are done, and how many to draw next."""
        return ((done, min(size, self.n - done)) for done in range(0, self.n, size))


@dataclass(frozen=True)
class Forecast(Export):
    input: Path | None = None  # a file to continue, fill or check, in place of the run's own data

    def given[Source](self, read_like: Callable[[Mapping[str, Any], Path], Source]) -> Source:
        """The input, read as the run's own file was; or else the run's own data."""
        assert self.source
        return read_like(self.reading, self.input) if self.input else self.source()


@dataclass(frozen=True)
class Round:
    """One turn of online learning: the phases run on the data visible so far, and then the model predicts."""

    reveal: Callable[[], None]
    predict: Callable[[], Tensor]


class Task[Data: Dataset, Samples](ABC):
    name: ClassVar[str]
    data_type: ClassVar[type[Dataset]]
    spec_type: ClassVar[type]
    metrics: ClassVar[Sequence[Metric]]
    default_samples: ClassVar[int]  # that `sample` writes
    rank_by: ClassVar[str]  # also the validation score
    smaller: ClassVar[str]  # the settings that make its data take less memory
    guards: ClassVar[Sequence[str]] = ()  # scored whatever the suite, since a rank means little without them
    trace: ClassVar[
        Sequence[str]
    ] = ()  # two scores that each validation takes, and the report draws against each other
    request_type: ClassVar[type[Export]] = Export

    def ranking(self, data: Data) -> str:
        """The score that ranks runs on this data."""
        return self.rank_by

    def for_model(self, spec: Any) -> Any:
        """The spec that a model is built with, where its training data is an encoding of the data."""
        return spec

    def usual_count(self, conditions: Mapping[str, Any]) -> int:
        """How many samples `sample` writes, unless it is told."""
        return self.default_samples

    def rounds(self, model: Model, data: Data, train: Any) -> Sequence[Round]:
        """None, unless the model learns online. Weights and optimisers carry over from one to the next."""
        return []

    def collect(self, predictions: Sequence[Tensor], data: Data, split: Split) -> Samples:
        """In place of `draw`, where there were rounds."""
        raise NotImplementedError

    @abstractmethod
    def draw(self, model: Model, data: Data, split: Split) -> Samples:
        """The samples to score on a split, as they would be exported."""

    @abstractmethod
    def real(self, data: Data, split: Split) -> Samples:
        """A split in the form of samples."""

    @abstractmethod
    def read_samples(self, data: Data, path: Path) -> Samples:
        """Samples made elsewhere, checked against what `draw` would give."""

    @abstractmethod
    def export(self, model: Model, spec: Any, request: Any) -> None:
        """Write fresh samples in the data's own layout."""

    @abstractmethod
    def export_splits(self, data: Data, folder: Path) -> None: ...

    @property
    def views(self) -> Views[Data, Samples]:
        """Imported late, since matplotlib is slow to load."""
        return import_module("..plots", type(self).__module__)

    def is_small(self, data: Data) -> bool:
        """Whether the baselines take only seconds on it, and so are scored beside each run."""
        return True

    def flags(self, scores: Scores, real: Scores) -> dict[str, str]:
        """What the scores show to be wrong, in words. A run that is flagged `copies` is not ranked."""
        return {}

    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        """What else the verdict should say, a sentence each."""
        return []

    def too_few(self, data: Data, samples: Samples) -> str | None:
        """Why samples made elsewhere are scored but not ranked, if there are fewer than a model's."""
        return None


def copying(scores: Scores, real: Scores, originals: str) -> dict[str, str]:
    """The `copies` flag, for a task that has a `copy_rate`."""
    if scores.get("copy_rate", 0) <= real.get("copy_rate", 0) + 0.05:
        return {}
    return {"copies": f"It copies: {scores['copy_rate']:.0%} of the samples are near-copies of {originals}."}
