"""What the generators of chains share: a chain as a sequence of moves, and the way back to times and positions."""

import math
from abc import abstractmethod
from typing import Any, NamedTuple, override

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.contracts import Model
from stgan_bench.sources.checkins import HOURS
from stgan_bench.sources.checkins.weeks import LONGEST
from stgan_bench.tasks.activities import sphere
from stgan_bench.tasks.activities.data import RECORDS, SHORTEST, ChainSpec, Walks
from stgan_bench.tasks.activities.models.clock import Clock

SOONEST, NEAREST = 0.05, 0.01  # hours and km: logarithms are of a gap or a distance plus this
STARTS, BLUR = 20, 0.01  # Gaussians of the first positions, and their least deviation in degrees
TRIES = 8  # at a chain that is long enough, before one is made so


class Stop(NamedTuple):
    """A visit, and what led to it."""

    hour: Tensor
    category: Tensor
    move: Tensor  # (..., 3): ln wait and ln km since the visit before, and the turn from the way to the centre
    away: Tensor  # ln of the km from the centre, which is the mean of the chain's positions so far


def stops(train: Walks, clock: Clock) -> Stop:
    """Of every row. A first visit has the wait since the week began, and no distance."""
    lengths, points = train.chains.lengths, sphere.vectors(train.position)
    first = (lengths.cumsum(0) - lengths).repeat_interleave(lengths)
    opens, totals = first == torch.arange(len(first), device=first.device), points.cumsum(0)
    centre = F.normalize(totals - totals[first] + points[first], dim=1)
    before = points.roll(1, 0).where(~opens[:, None], points)
    homeward, onward = sphere.heading(before, centre.roll(1, 0)), sphere.heading(before, points)
    has_turn = ~opens & (sphere.kilometres(before, centre.roll(1, 0)) > NEAREST) & onward.any(1)
    turn = (homeward * onward).sum(1).clamp(-1, 1).acos().where(has_turn, math.pi * torch.rand_like(train.hour))
    shown = clock.shown_at(train.hour)
    gap = (shown - shown.roll(1) * ~opens).clamp(min=0)
    move = torch.stack([(gap + SOONEST).log(), (sphere.kilometres(before, points) + NEAREST).log(), turn], 1)
    return Stop(
        train.hour.float(), train.category, move.float(), (sphere.kilometres(points, centre) + NEAREST).log().float()
    )


def _mixture(homes: NDArray) -> NDArray:
    """Gaussians of one position for each user: a weight, a mean and deviations. One that few users make up would
    point at them, so it is left out."""
    from sklearn.cluster import KMeans

    count = min(STARTS, max(len(np.unique(homes, axis=0)) // (2 * RECORDS), 1))
    nearest = KMeans(count, random_state=0).fit_predict(homes)
    groups = [group for part in range(count) if len(group := homes[nearest == part]) >= RECORDS] or [homes]
    return np.array([[len(group), *group.mean(0), *np.hypot(group.std(0), BLUR)] for group in groups])


class Step(NamedTuple):
    """What a model draws for the next visit."""

    ends: Tensor  # there is none
    category: Tensor
    move: Tensor
    activity: Tensor | None = None


class Walker(Model):
    """Its chains start from a mixture of Gaussians, and go on by its `step`."""

    starts: Tensor  # (STARTS, 5): a weight, a mean and deviations
    farthest: Tensor  # ln of the longest jump

    def __init__(self, spec: ChainSpec) -> None:
        super().__init__()
        self.categories, self.has_positions = len(spec.categories), spec.has_positions
        self.clock = Clock()
        self.register_buffer("starts", torch.zeros(STARTS, 5, dtype=torch.float64))
        self.register_buffer("farthest", torch.zeros(()))

    @override
    def prepare(self, train: Walks) -> None:
        lengths, opens_a_user = train.chains.lengths, train.user.diff(prepend=train.user[:1] - 1) != 0
        mixture = _mixture(train.position[(lengths.cumsum(0) - lengths)[opens_a_user]].cpu().numpy())
        self.starts[: len(mixture)] = torch.as_tensor(mixture)
        self.clock.fit(train.hour)
        self.farthest.copy_(stops(train, self.clock).move[:, 1].quantile(0.9999))

    @abstractmethod
    def step(self, latest: Stop | None, memory: Any, n: int) -> tuple[Step, Any]:
        """For `n` chains, after their latest visits. What it returns beside the step comes back as `memory`."""

    @override
    def sample(self, n: int, context: None = None) -> dict[str, Tensor]:
        """Chains that end too soon are drawn again, as the data has none."""
        found: list[dict[str, Tensor]] = []
        for _ in range(TRIES):
            if (missing := n - sum(len(part["length"]) for part in found)) > 0:
                found.append(self._walk(missing, whole=len(found) == TRIES - 1))
        return {name: torch.cat([part[name] for part in found]) for name in found[0]}

    def _walk(self, n: int, whole: bool) -> dict[str, Tensor]:
        start = self.starts[self.starts[:, 0].multinomial(n, replacement=True)]
        here = sphere.vectors(start[:, 1:3] + start[:, 3:] * torch.randn_like(start[:, 3:]))
        total, shown, going = torch.zeros_like(here), torch.zeros_like(here[:, 0]), torch.ones_like(here[:, 0]).bool()
        latest, memory = None, None
        visits: list[dict[str, Tensor]] = []
        while going.any() and len(visits) < LONGEST:
            step, memory = self.step(latest, memory, n)
            gap, km, turn = step.move.double().unbind(1)
            gap, km = (
                gap.clamp(math.log(SOONEST), math.log(HOURS)),
                km.clamp(min=math.log(NEAREST)).minimum(self.farthest),
            )
            km = km if visits else torch.full_like(km, math.log(NEAREST))
            side = torch.where(torch.rand_like(turn) < 0.5, -1, 1)
            here = sphere.moved(here, F.normalize(total) if visits else here, side * turn, (km.exp() - NEAREST).relu())
            shown, total = shown + (gap.exp() - SOONEST).relu(), total + here
            going = going & ((~step.ends & (shown < HOURS)) | (whole and len(visits) < SHORTEST))
            hour = self.clock.hour_at(shown).clamp(max=HOURS - 1e-3)
            away = (sphere.kilometres(here, F.normalize(total)) + NEAREST).log()
            latest = Stop(hour.float(), step.category, torch.stack([gap, km, turn], 1).float(), away.float())
            visit = {
                "going": going,
                "hour": hour,
                "category": step.category,
                "position": sphere.degrees(here) * self.has_positions,
            }
            visits.append(visit | ({} if step.activity is None else {"activity": step.activity}))
        columns = {name: torch.stack([visit[name] for visit in visits], 1) for name in visits[0]}
        present = columns.pop("going")
        present = present & (kept := present.sum(1) >= SHORTEST)[:, None]
        return {"length": present.sum(1)[kept]} | {name: column[present] for name, column in columns.items()}
