"""What the trained forecasters share: values to a network's units and back, and the usual regression."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Literal, override

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Losses, Model, Phase, Schedule, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.descent import descend, one_cycle
from stgan_bench.nn.scaling import Scaler
from stgan_bench.tasks.demand.timeline import Examples, GridSpec, History, Spec, Timeline

HELPERS, MAX_DENSE = 0.1, 2500  # the share of the loss of the places that are only read; places, for a dense graph
type Scaling = Literal["minmax", "centred"]  # one range for all cells; or each less its mean, over one deviation


class GridModel(Model):
    typical: Tensor  # the mean, scaled

    def __init__(self, spec: GridSpec, scaling: Scaling) -> None:
        super().__init__()
        self.scaler = Scaler("minmax" if scaling == "minmax" else "standard", *spec.shape, one_unit=True)
        self.register_buffer("typical", torch.zeros(()))

    @override
    def prepare(self, train: Timeline) -> None:
        self.scaler.fit(train.seen)
        self.typical.copy_(self.scaler(train.seen).mean())

    def squash(self, output: Tensor) -> Tensor:
        """A sigmoid where the range is bounded. It starts at the mean, or empty cells would pin it at zero."""
        return (output + self.typical.logit(1e-4)).sigmoid() if self.scaler.bounded else output


def dense_graph(spec: Spec) -> Tensor:
    return torch.tensor(spec.graph().toarray(), dtype=torch.float32)


class KnowsItsMean(Model):
    """Its errors are those of its exact mean, which the mean of a few draws would only blur."""

    @abstractmethod
    def mean(self, context: History) -> Tensor:
        """(B, horizon, *shape), in real units."""


class Reading(Schedule):
    history: PositiveInt
    lr: PositiveFloat


class Regression(Reading):
    lr_schedule: Literal["constant", "cosine"]
    weight_decay: NonNegativeFloat


class PlaceModel[Settings: Reading](Model):
    """It sees a frame as a flat row of places, so it fits a grid too. Scaled tensors are (B, steps, N)."""

    shares: Tensor  # of each place in the loss

    def __init__(self, spec: Spec, settings: Settings, most_places: int = MAX_DENSE) -> None:
        super().__init__()
        if spec.places > most_places:
            raise UserError(
                f"This model takes {most_places:,} places, and the data has {spec.places:,}. Use stochastic_mlp."
            )
        self.spec, self.settings, self.history = spec, settings, min(settings.history, spec.lookback)
        self.scaler = Scaler("standard", spec.places, one_unit=spec.has_one_unit)
        shares = torch.full((spec.places,), HELPERS * len(spec.scored) / max(spec.places - len(spec.scored), 1))
        self.register_buffer("shares", shares.index_fill(0, torch.as_tensor(spec.scored), 1), persistent=False)

    @override
    def prepare(self, train: Timeline) -> None:
        self.scaler.fit(train.seen)
        self.scaler.widen()

    def scaled(self, frames: Tensor) -> Tensor:
        return self.scaler(frames.flatten(2))

    def in_real_units(self, x: Tensor) -> Tensor:
        return self.scaler.inverse(x).unflatten(-1, self.spec.shape)

    def recent(self, context: History) -> tuple[Tensor, Tensor]:
        """The scaled history, and the calendar of that and of the targets."""
        return self.scaled(context.past[:, -self.history :]), context.calendar[:, -self.history - self.spec.horizon :]

    def batches(self, train: Timeline) -> Callable[[], Examples]:
        return train.batches(self.settings.batch_size, range(self.history, 0, -1), self.history + self.spec.horizon)

    def weighed(self, losses: Tensor, truth: Tensor) -> Tensor:
        """Their mean, where there is a truth."""
        shares = self.shares * ~truth.isnan()
        return (losses * shares).sum() / shares.sum().clamp_min(1e-6)

    def regression[Batch](self, name: str, loss: Callable[[Batch], Tensor], draw: Callable[[], Batch]) -> Phase:
        """Every model's gradients are clipped at 5."""
        s = self.settings
        assert isinstance(s, Regression)
        rate = torch.tensor(s.lr, device=self.device)
        optimizer = torch.optim.AdamW(self.parameters(), rate, weight_decay=s.weight_decay, fused=True)

        def fit(batch: Batch) -> Losses:
            if s.lr_schedule == "cosine":
                one_cycle(optimizer, s.lr, (self.iteration + 1) / (s.iterations + 1))
            descend(optimizer, value := loss(batch), clip=5.0)
            return {name: value}

        return s.phase("regression", [Update(fit, draw)], optimizer)


class Point(Regression):
    from_last: bool
    loss: Literal["absolute", "squared"]


class PointModel[Settings: Point](PlaceModel[Settings]):
    """Its `forward(x, calendar)` gives one guess, and so all its draws are the same."""

    def guess(self, x: Tensor, *others: Tensor) -> Tensor:
        return self(x, *others) + x[:, -1:] if self.settings.from_last else self(x, *others)

    def error(self, guess: Tensor, target: Tensor) -> Tensor:
        truth = self.scaled(target)[:, : guess.shape[1]]
        misses = guess - truth.nan_to_num()
        return self.weighed(misses.abs() if self.settings.loss == "absolute" else misses.square(), truth)

    @override
    def sample(self, n: int, context: History) -> Tensor:
        forecast = self.in_real_units(self.guess(*self.recent(context)))
        return forecast.expand(n, *forecast.shape)

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        def loss(batch: Examples) -> Tensor:
            return self.error(self.guess(self.scaled(batch.past), batch.calendar), batch.target)

        return [self.regression(f"{self.settings.loss}_error", loss, self.batches(train))]
