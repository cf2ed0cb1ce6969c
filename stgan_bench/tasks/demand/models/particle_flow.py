"""AGCGRU with a particle flow: Pal, Ma, Zhang and Coates, "RNN with Particle Flow for Probabilistic Spatio-temporal
Forecasting", ICML 2021. It is not a GAN: a state-space model whose particles are moved towards each observation.

As in the authors' code, the decoder always reads its own samples. Departures: the likelihood is that of the mixture of
the particles, which theirs equals only for one; the schedule is a cosine; and scores come from the samples, not from a
Gaussian fitted to them. Adam has its usual ε, and the gates' biases start nearer to 0.
"""

import math
from collections.abc import Iterator
from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.nn.graph import AdaptiveGRU, learnt_supports
from stgan_bench.tasks.demand.models.base import PlaceModel, Regression
from stgan_bench.tasks.demand.timeline import Examples, History, Spec, Timeline

STEPS, GROWTH = 29, 1.2
FEWEST_STATES = 8  # in training, over all places: the flow needs their covariance


class Settings(Regression):
    hidden: PositiveInt
    layers: PositiveInt
    embedding: PositiveInt
    supports: Literal[2, 3]
    particles: PositiveInt
    from_last: bool
    loss: Literal["likelihood", "absolute"]


def flow(
    emitted: Tensor, y: Tensor, variance: Tensor, noise: Tensor, steps: int = STEPS, growth: float = GROWTH
) -> Tensor:
    """The exact Daum-Huang flow moves each particle along Pw. This is how far, given their wᵀh, (N, B, particles), the
    observations (N, B, 1), and wᵀPw and R, each (B, 1).

    The Euler steps are linear in wᵀh, y and the particles' mean, so their three coefficients are summed in one go.
    """
    sizes = growth ** torch.arange(steps, device=y.device, dtype=y.dtype)
    sizes = sizes / sizes.sum()
    ends = sizes.cumsum(0)
    a = -0.5 / (ends * variance + noise)  # A = a·Pwwᵀ
    kept = F.pad((1 + sizes * a * variance).flip(1).cumprod(1).flip(1)[:, 1:], (0, 1), value=1.0) * sizes
    outer = 1 + 2 * ends * a * variance
    own, of_y, of_mean = (
        (kept * part).sum(1, keepdim=True) for part in (a, outer * (1 + ends * a * variance) / noise, outer * a)
    )
    return own * emitted + of_y * y + of_mean * emitted.mean(2, keepdim=True)


class ParticleFlow(PlaceModel[Settings]):
    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, self.embeddings = settings, nn.Parameter(torch.randn(spec.places, settings.embedding))
        sizes = [1, *[s.hidden] * (s.layers - 1)]
        self.cells = nn.ModuleList(AdaptiveGRU(s.embedding, s.supports, size, s.hidden) for size in sizes)
        self.emission = nn.Linear(s.hidden, 2, bias=False)  # w and v

    def assimilated(self, h: Tensor, y: Tensor) -> Tensor:
        """The top states, (N, B, particles, hidden), moved towards the observations, (N, B, 1)."""
        emitted, spread = self.emission(h).unbind(3)
        centred = emitted - emitted.mean((0, 2), keepdim=True)
        direction = (centred[..., None] * h).mean((0, 2))  # Pw
        noise = F.softplus(spread.mean((0, 2)))[:, None].square() + 1e-6
        return h + flow(emitted, y, centred.square().mean((0, 2))[:, None], noise)[..., None] * direction[:, None]

    def predicted(self, x: Tensor, particles: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """At each step ahead: the particles' means, deviations and samples, each (N, B, particles)."""
        supports, seen = learnt_supports(self.embeddings, self.settings.supports), x.permute(1, 2, 0)[..., None]
        steps = [cell(self.embeddings, supports) for cell in self.cells]
        states = list(torch.randn(len(steps), *seen.shape[1:3], particles, self.settings.hidden, device=self.device))

        def advance(y: Tensor) -> None:
            y = y.expand(-1, -1, particles)[..., None]
            for depth, step in enumerate(steps):
                y = states[depth] = step(y.flatten(1, 2), states[depth].flatten(1, 2)).view_as(states[depth])

        anchor = seen[0] * self.settings.from_last
        for before, now in zip([anchor, *seen[:-1]], seen, strict=True):
            advance(before)
            states[-1] = self.assimilated(states[-1], now - before * self.settings.from_last)
        y, anchor = seen[-1], seen[-1] * self.settings.from_last
        for _ in range(self.spec.horizon):
            advance(y)
            mean, spread = self.emission(states[-1]).unbind(3)
            mean, deviation = anchor + mean, F.softplus(spread) + 1e-3
            yield mean, deviation, (y := mean + deviation * torch.randn_like(mean))

    @override
    def sample(self, n: int, context: History) -> Tensor:
        draws = torch.stack([y for *_, y in self.predicted(self.recent(context)[0], n)])
        return self.in_real_units(draws.permute(3, 2, 0, 1))

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        s = self.settings
        particles = max(s.particles, FEWEST_STATES // self.spec.places)

        def loss(batch: Examples) -> Tensor:
            steps = zip(*self.predicted(self.scaled(batch.past), particles), strict=True)
            mean, deviation, y = (torch.stack(part).permute(3, 2, 0, 1) for part in steps)
            truth = self.scaled(batch.target)
            if s.loss == "absolute":
                return self.weighed((y.mean(0) - truth.nan_to_num()).abs(), truth)
            log_densities = -((truth.nan_to_num() - mean) / deviation).square() / 2 - deviation.log()
            return self.weighed(math.log(particles * math.tau**0.5) - log_densities.logsumexp(0), truth)

        return [self.regression(s.loss, loss, self.batches(train))]
