"""This benchmark's own reference forecaster: one small network, shared by all places, that is trained on the CRPS.

It reads a place's lags and usual values, its neighbours' and the calendar, and gives a rising map from noise to each
future value. The noise is a Gaussian of its own training errors, so it is coherent across places and steps.
"""

from itertools import pairwise
from typing import NamedTuple, override

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.fast.products import Linear
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.demand.models.base import KnowsItsMean, PlaceModel, Regression
from stgan_bench.tasks.demand.models.profile import Profile
from stgan_bench.tasks.demand.places import MAX_PLACES, best_correlated
from stgan_bench.tasks.demand.timeline import CALENDAR_FEATURES, Examples, History, Spec, Timeline

BENDS = (-8.0, -1.5, -0.6, 0.0, 0.6, 1.5, 8.0)  # of the map, which is a straight line between them
NEAR, MIXTURES, NEAR_LAGS, HARMONICS, LEVELS = 6, 3, 4, 6, 4
FIELDS, FIELD_BATCH = 256, 16


class Settings(Regression):
    width: PositiveInt
    layers: PositiveInt
    embedding: PositiveInt
    places_at_once: PositiveInt
    dropout: Fraction


class Map(NamedTuple):
    centre: Tensor  # (B, horizon, P)
    slopes: Tensor  # (B, horizon, P, pieces)


def pieces(z: Tensor) -> Tensor:
    """(..., pieces): how far z reaches into each piece, from 0."""
    return torch.stack([z.clamp(low, high) - min(max(low, 0), high) for low, high in pairwise(BENDS)], -1)


class StochasticMLP(PlaceModel[Settings], KnowsItsMean):
    neighbours: Tensor  # (N, 2·NEAR): by the graph, and by correlation
    known_of: Tensor
    step_sizes: Tensor
    fields: Tensor  # (FIELDS, horizon, N): standardised errors

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings, MAX_PLACES)
        s, self.lags, known = settings, spec.seasonal_lags(settings.history)[0], spec.known_of.shape[1]
        self.near_lags = min(NEAR_LAGS, self.history)
        inputs = len(self.lags) + 2 + (MIXTURES + 1) * (self.near_lags + 1) + s.embedding
        self.profile, inputs = Profile(spec), inputs + (1 + known) * (spec.horizon + 1) + MIXTURES + 1
        self.embedding = nn.Parameter(0.1 * torch.randn(spec.places, s.embedding))
        self.mixing = nn.Parameter(0.3 * torch.randn(spec.places, 2 * NEAR, MIXTURES))
        self.first, self.when = Linear(inputs, s.width), Linear(2 * HARMONICS + 8, s.width)
        hidden = [layer for _ in range(s.layers - 1) for layer in (nn.SiLU(), Linear(s.width, s.width))]
        self.rest = nn.Sequential(*hidden, nn.SiLU(), Linear(s.width, spec.horizon * len(BENDS)))
        self.register_buffer("neighbours", torch.zeros(spec.places, 2 * NEAR, dtype=torch.long))
        self.register_buffer("known_of", torch.as_tensor(spec.known_of), persistent=False)
        self.register_buffer("step_sizes", torch.zeros(spec.places))
        self.register_buffer("fields", torch.randn(FIELDS, spec.horizon, spec.places))

    @override
    def prepare(self, train: Timeline) -> None:
        super().prepare(train)
        x, graph = self.scaler(train.frames[torch.as_tensor(train.covered)].flatten(1)), self.spec.graph()
        self.profile.fit(self.scaler(train.seen.flatten(1)), train.calendar[torch.as_tensor(train.covered)])
        self.step_sizes.copy_(x.diff(dim=0).abs().mean(0) + 1e-3)
        for place, alike in enumerate(best_correlated(x.cpu().numpy(), NEAR)[0]):
            row = slice(graph.indptr[place], graph.indptr[place + 1])
            linked = graph.indices[row][np.argsort(-graph.data[row], kind="stable")]
            chosen = [np.resize(others if len(others) else [place], NEAR) for others in (linked, alike)]
            self.neighbours[place] = torch.as_tensor(np.concatenate(chosen))

    def _when(self, calendar: Tensor) -> Tensor:
        now = calendar[:, -self.spec.horizon]
        angles = torch.atan2(now[:, :1], now[:, 2:3]) * torch.arange(1, HARMONICS + 1, device=self.device)
        when = self.when(torch.cat([angles.sin(), angles.cos(), now[:, 4:CALENDAR_FEATURES]], 1))[:, None]
        return when * (torch.rand_like(when[..., :1]) >= self.settings.dropout) if self.training else when

    @override
    def forward(self, x: Tensor, calendar: Tensor, places: Tensor, truth: Tensor | None = None) -> Map:
        """From the scaled lags of all places, for the given ones. Changes are in units of a place's recent steps.

        The `truth` serves only to take itself out of the usual values.
        """
        own, recent = x[..., places].mT, x[:, -self.near_lags :]
        last, steps = own[..., -1:], own[..., -self.history :].diff().abs()
        unit = (self.step_sizes[places, None] + steps.sum(2, keepdim=True) / max(self.history - 1, 1)) / 2
        moves = torch.cat([(recent[:, :-1] - recent[:, -1:]) / self.step_sizes, x[:, -1:], x[:, -1:] - x[:, :1]], 1)
        usual = self.profile(
            calendar[:, -self.spec.horizon - 1 :], None if truth is None else torch.cat([x[:, -1:], truth], 1)
        )
        moves = torch.cat([moves, (x[:, -1:] - usual[:, :1]) / self.step_sizes / 2], 1)
        usual = usual[..., places].mT
        own = torch.cat([own, usual[..., :1], usual[..., 1:] - usual[..., :1] + last], 2)
        near = torch.einsum("blpk,pkm->bplm", moves[..., self.neighbours[places]], self.mixing[places].softmax(1))
        everywhere = moves.mean(2)[:, None].expand(-1, len(places), -1)
        seen = torch.cat([(own - last) / unit / 2, last, near.flatten(2), everywhere], 2).asinh()
        embedding = F.dropout(self.embedding[places].expand(len(x), -1, -1), self.settings.dropout, self.training)
        known = calendar[:, -self.spec.horizon - 1 :, self.known_of[places]].transpose(1, 2).flatten(2)
        h = self.first(torch.cat([seen, known, unit.log() / 2, embedding], 2))
        outputs = self.rest(h + self._when(calendar))
        outputs, unit = outputs.unflatten(2, (self.spec.horizon, -1)).transpose(1, 2), 2 * unit.mT
        return Map(last.mT + unit * outputs[..., 0], unit[..., None] * F.softplus(outputs[..., 1:]))

    def _of_all(self, past: Tensor, calendar: Tensor) -> Map:
        return self(self.scaled(past), calendar, torch.arange(self.spec.places, device=self.device))

    def _asked(self, context: History) -> Map:
        return self._of_all(context.past[:, [-lag for lag in self.lags]], context.calendar)

    @override
    def mean(self, context: History) -> Tensor:
        centre, slopes = self._asked(context)
        z = torch.special.ndtri((torch.arange(1000, device=self.device) + 0.5) / 1000)
        return self.in_real_units(centre + slopes @ pieces(z).mean(0))

    @override
    def sample(self, n: int, context: History) -> Tensor:
        centre, slopes = self._asked(context)
        fields = self.fields.flatten(1) + 1e-6
        z = (torch.randn(n, len(centre), FIELDS, device=self.device) @ (fields / fields.norm(dim=0))).view(
            n, *centre.shape
        )
        draws = self.in_real_units(centre + (slopes * pieces(z)).sum(4))
        return draws + (draws.round() - draws).detach() if self.spec.is_whole else draws

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        s, steps = self.settings, self.spec.horizon + 1

        def crps(batch: Examples) -> Tensor:
            """Twice the quantile loss, at levels that are spread evenly from a random start."""
            count = min(s.places_at_once, self.spec.places)
            places = (torch.rand_like(self.shares).log() / self.shares).topk(count).indices
            centre, slopes = self(self.scaled(batch.past), batch.calendar, places, self.scaled(batch.target))
            levels = (
                torch.arange(LEVELS, device=self.device) + torch.rand(len(centre), 1, 1, device=self.device)
            ) / LEVELS
            z, truth = torch.special.ndtri(levels.clamp(1e-3, 1 - 1e-3)), self.scaled(batch.target)[..., places]
            misses = (truth.nan_to_num() - centre).flatten(1)[..., None] - slopes.flatten(1, 2) @ pieces(z[:, 0]).mT
            shares = (self.shares[places] * ~truth.isnan()).flatten(1)
            return 2 * ((misses * (levels - 1.0 * (misses < 0))).mean(2) * shares).sum() / shares.sum().clamp_min(1e-6)

        @torch.no_grad()
        def remember(batch: Examples) -> Losses:
            centre, slopes = self._of_all(batch.past, batch.calendar)
            errors = ((self.scaled(batch.target) - centre) / slopes[..., 1:-1].mean(3)).clamp(-2.5, 2.5)
            self.fields.copy_(
                torch.cat([errors.where(~errors.isnan(), torch.randn_like(errors)), self.fields])[:FIELDS]
            )
            return {"squared_score": self.fields.square().mean()}

        errors = Update(remember, train.batches(FIELD_BATCH, self.lags, steps), times=FIELDS // FIELD_BATCH)
        return [
            self.regression("crps", crps, train.batches(s.batch_size, self.lags, steps)),
            Phase("coherence", 1, [errors], []),
        ]
