"""RegionTrans: Wang, Geng, Ma, Liu and Yang, "Cross-City Transfer Learning for Deep Spatio-Temporal Prediction", 2018.

It is built from a description, and claims no reproduction. A network learns on a city with much data. Its copy then
learns on the city with little, while each region's features are pulled towards those of the most similar source region.
The convolutions are 3×3, and the calendar is the only external. The gap between features is a mean over them.
Without `data.source`, it learns on the target alone.
"""

from typing import Annotated, NamedTuple, override

import numpy as np
import torch
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.scaling import Scaler
from stgan_bench.tasks.demand.models.base import GridModel
from stgan_bench.tasks.demand.models.convlstm import ConvLSTM
from stgan_bench.tasks.demand.timeline import CALENDAR_FEATURES, Examples, GridSpec, History, Timeline


class Settings(Schedule):
    history: PositiveInt
    filters: PositiveInt
    layers: PositiveInt
    source_iterations: NonNegativeInt
    lr: PositiveFloat
    target_lr: PositiveFloat
    transfer_weight: Annotated[float, Field(ge=0, lt=1)]


class Paired(NamedTuple):
    past: Tensor
    calendar: Tensor
    target: Tensor
    source_past: Tensor  # at the same times


def matched(target: Tensor, source: Tensor) -> tuple[Tensor, Tensor]:
    """For each of (T, regions), its best correlation with a source region, and which. A constant one has 0."""
    a, b = (nn.functional.normalize(x - x.mean(0), dim=0, eps=1e-6) for x in (target, source))
    return (a.T @ b).max(1)


class Network(nn.Module):
    """Nothing in it depends on the grid's size."""

    def __init__(self, spec: GridSpec, settings: Settings) -> None:
        super().__init__()
        filters, self.horizon = settings.filters, spec.horizon
        self.layers = nn.Sequential(
            *(ConvLSTM(filters if depth else spec.shape[0], filters) for depth in range(settings.layers))
        )
        self.own, self.external = nn.Linear(filters, filters), nn.Linear(CALENDAR_FEATURES, filters)
        self.head = nn.Linear(filters, spec.horizon * spec.shape[0])

    @override
    def forward(self, x: Tensor, calendar: Tensor) -> tuple[Tensor, Tensor]:
        """The forecast, and the regions' features, (B, regions, filters)."""
        h = self.layers(x.permute(1, 0, 3, 4, 2).contiguous())[-1]
        features = (self.own(h) + self.external(calendar[:, -self.horizon])[:, None, None]).relu()
        return self.head(features).movedim(3, 1).unflatten(1, (self.horizon, -1)), features.flatten(1, 2)


class RegionTrans(GridModel):
    def __init__(self, spec: GridSpec, settings: Settings) -> None:
        super().__init__(spec, "centred")
        spec.require_lags([settings.history])
        self.settings, self.source, self.network = settings, Network(spec, settings), Network(spec, settings)

    @override
    def sample(self, n: int, context: History) -> Tensor:
        forecast = self.network(self.scaler(context.past[:, -self.settings.history :]), context.calendar)[0]
        return self.scaler.inverse(forecast).expand(n, *forecast.shape)

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        s, donor, horizon = self.settings, train.donor, train.spec.horizon
        lags, on_target = range(s.history, 0, -1), adam(self.network, lr=s.target_lr if donor else s.lr)

        def error(network: Network, scaler: Scaler, batch: Examples | Paired) -> tuple[Tensor, Tensor]:
            forecast, features = network(scaler(batch.past), batch.calendar)
            return (forecast - scaler(batch.target)).square().mean(), features

        def alone(batch: Examples) -> Losses:
            descend(on_target, loss := error(self.network, self.scaler, batch)[0])
            return {"squared_error": loss}

        if not donor:
            return [s.phase("target", [Update(alone, train.batches(s.batch_size, lags, horizon))], on_target)]
        scaler, on_source = (
            Scaler("standard", *donor.spec.shape, one_unit=True).to(self.device),
            adam(self.source, lr=s.lr),
        )
        scaler.fit(donor.frames)
        together = torch.as_tensor(np.searchsorted(donor.slots, train.slots), device=self.device)
        likeness, match = matched(train.frames[:, 0].flatten(1), donor.frames[together, 0].flatten(1))
        starts, ours, theirs = train.starts(lags), train.examples(lags, horizon), donor.examples(lags, 0)

        def on_the_source(batch: Examples) -> Losses:
            descend(on_source, loss := error(self.source, scaler, batch)[0])
            with torch.no_grad():  # the target phase starts from the copy
                for copy, weight in zip(self.network.parameters(), self.source.parameters(), strict=True):
                    copy.copy_(weight)
            return {"squared_error": loss}

        def draw() -> Paired:
            at = starts[torch.randint(len(starts), (s.batch_size,), device=self.device)]
            return Paired(*ours(at), theirs(together[at]).past)

        def transfer(batch: Paired) -> Losses:
            loss, features = error(self.network, self.scaler, batch)
            with torch.no_grad():
                wanted = self.source(scaler(batch.source_past), batch.calendar)[1][:, match]
            gap = (likeness.relu() * (features - wanted).square().mean(2)).mean()
            descend(on_target, (1 - s.transfer_weight) * loss + s.transfer_weight * gap)
            return {"squared_error": loss, "feature_gap": gap}

        source = Phase(
            "source",
            s.source_iterations,
            [Update(on_the_source, donor.batches(s.batch_size, lags, horizon))],
            [on_source],
        )
        return [source, s.phase("target", [Update(transfer, draw)], on_target)]
