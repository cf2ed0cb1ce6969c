"""IO-HMM and LSTM, inspired by Yin et al., "A Generative Model of Urban Activities from Cellular Data", 2018.

A hidden Markov model names the activity behind each visit, and an LSTM learns chains of those. Departures: the HMM
learns by gradient and not by EM, and an activity's categories do not depend on the time. A position is a jump from the
one before, and the distance from home is that from the centre of the week so far. The sizes are ours.
"""

import math
from typing import Any, NamedTuple, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.categorical import drawn
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.mixture import Mixture
from stgan_bench.nn.mlp import mlp
from stgan_bench.sources.checkins import HOURS
from stgan_bench.tasks.activities.data import ChainSpec, Walks
from stgan_bench.tasks.activities.models import hmm
from stgan_bench.tasks.activities.models.base import SOONEST, Step, Stop, Walker, stops

BANDS, HARMONICS = 6, 4  # of the day
UNIT = 2.0  # of moves, as the LSTM reads and writes them


class Settings(Schedule):
    activities: PositiveInt
    hmm_iterations: NonNegativeInt
    hmm_lr: PositiveFloat
    hidden: PositiveInt
    components: PositiveInt
    lr: PositiveFloat
    weight_decay: NonNegativeFloat


class Batch(NamedTuple):
    """Stops, each (B, T, ...)."""

    hour: Tensor
    category: Tensor
    move: Tensor
    away: Tensor
    present: Tensor


def outputs_of(visits: Stop | Batch) -> Tensor:
    """ln(1 + the wait until the next visit), and ln(1 + km from home)."""
    return torch.stack([visits.move[..., 0].roll(-1, -1), visits.away], -1).exp().log1p()


class IOHMM(nn.Module):
    """Its inputs are the band of the day and whether it is the weekend. Its outputs are the category, the stay until
    the next visit, and the distance from home."""

    def __init__(self, states: int, categories: int) -> None:
        super().__init__()
        self.states, inputs = states, BANDS + 1
        self.first, self.moves = nn.Linear(inputs, states), nn.Linear(inputs, states**2)
        self.category, self.means = nn.Parameter(torch.zeros(states, categories)), nn.Linear(inputs, 2 * states)
        self.log_deviations = nn.Parameter(torch.zeros(states, 2))

    @torch.no_grad()
    def start_from(self, visits: Stop) -> None:
        """Each state leans to another common category. From a random start, some states never get a visit."""
        common = torch.bincount(visits.category).argsort(descending=True, stable=True)
        states = torch.arange(self.states, device=common.device)
        self.category[states, common[states % len(common)]] = 2
        self.means.weight.mul_(0.1)
        self.means.bias.copy_(outputs_of(visits).mean(0).repeat(self.states))

    @override
    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The arguments of `hmm.log_likelihood`."""
        band = (batch.hour % 24 * BANDS // 24)[..., None] == torch.arange(BANDS, device=batch.hour.device)
        inputs, states = torch.cat([band, batch.hour[..., None] >= 120], 2).float(), (self.states, -1)
        first = self.first(inputs[:, :1, None]).expand(-1, -1, self.states, -1)
        moves = torch.cat([first, self.moves(inputs[:, 1:]).unflatten(2, states)], 1).log_softmax(3)
        outputs = outputs_of(batch)
        deviations = 0.7 + self.log_deviations.exp()  # or a state would only mark the visits with no distance
        errors = ((outputs[:, :, None] - self.means(inputs).unflatten(2, states)) / deviations).square() / 2
        observed = torch.stack([F.pad(batch.present[:, 1:], (0, 1)), batch.present], 2)  # a last visit has no stay
        numbers = ((errors + deviations.log() + math.log(math.tau) / 2) * observed[:, :, None]).sum(3)
        return moves, F.embedding(batch.category, self.category.log_softmax(1).T) - numbers, batch.present


class Writer(nn.Module):
    """Draws the next activity or the end; then its category; and then the move to it."""

    def __init__(self, states: int, categories: int, hidden: int, components: int) -> None:
        super().__init__()
        self.states, self.categories = states, categories
        self.reader = nn.LSTM(states + categories + 2 * HARMONICS + 7, hidden, batch_first=True)
        self.following, self.activity = mlp(hidden, hidden, states + 1), nn.Embedding(states, hidden)
        self.kind, self.category = mlp(hidden, hidden, categories), nn.Embedding(categories, hidden)
        self.before_move, self.move = mlp(hidden, hidden, hidden), Mixture(hidden, 3, components)
        for embedding in (self.activity, self.category):
            nn.init.normal_(embedding.weight, std=0.3)

    def inputs(self, stop: Stop | Batch, activity: Tensor) -> Tensor:
        hour, device = stop.hour[..., None], stop.hour.device
        angles = math.tau / 24 * hour * torch.arange(1, HARMONICS + 1, device=device)
        left = (HOURS - hour + SOONEST).log() / UNIT
        kinds = [
            value[..., None] == torch.arange(count, device=device)
            for value, count in ((activity, self.states), (stop.category, self.categories))
        ]
        clock = angles.sin(), angles.cos(), 2 * hour / HOURS - 1, left, (hour >= 120)
        return torch.cat([*kinds, *clock, stop.move / UNIT, stop.away[..., None] / UNIT], -1)


class IOHMMLSTM(Walker):
    def __init__(self, spec: ChainSpec, settings: Settings) -> None:
        super().__init__(spec)
        self.settings = s = settings
        self.hmm, self.writer = (
            IOHMM(s.activities, self.categories),
            Writer(s.activities, self.categories, s.hidden, s.components),
        )

    @override
    def prepare(self, train: Walks) -> None:
        super().prepare(train)
        self.hmm.start_from(stops(train, self.clock))

    @override
    def step(self, latest: Stop | None, memory: Any, n: int) -> tuple[Step, Any]:
        w, state, inputs = self.writer, None, torch.zeros(n, self.writer.reader.input_size, device=self.device)
        if latest is not None:
            state, inputs = memory[0], w.inputs(latest, memory[1])
        h, state = w.reader(inputs[:, None], state)
        following = drawn(w.following(h[:, 0]).softmax(1), 1)[:, 0]
        h = h[:, 0] + w.activity(activity := following % w.states)
        category = drawn(w.kind(h).softmax(1), 1)[:, 0]
        move = UNIT * w.move.draw(w.before_move(h + w.category(category)))
        return Step(following == w.states, category, move, activity), (state, activity)

    def surprise(self, batch: Batch) -> Losses:
        """Of the LSTM, summed over the visits. Activities are drawn from the HMM's posterior."""
        w, present, chances = self.writer, batch.present, hmm.posteriors(*self.hmm(batch))
        activity = drawn(chances.flatten(0, 1), 1).view_as(present)
        h = w.reader(F.pad(w.inputs(batch, activity), (0, 0, 1, 0)))[0]
        following, asked = (
            F.pad(activity.where(present, w.states), (0, 1), value=w.states),
            F.pad(present, (1, 0), value=True),
        )
        chosen = w.following(h).log_softmax(2).gather(2, following[..., None])[..., 0]
        h = h[:, :-1] + w.activity(activity)
        kind = w.kind(h).log_softmax(2).gather(2, batch.category[..., None])[..., 0]
        move = (batch.move / UNIT).where(present[..., None], torch.nan)
        return {
            "activity": -(chosen * asked).sum(),
            "category": -(kind * present).sum(),
            "move": w.move.nll(w.before_move(h + w.category(batch.category)), move) * move.numel(),
        }

    @override
    def phases(self, train: Walks) -> list[Phase]:
        s, visits = self.settings, stops(train, self.clock)
        labeller = adam(self.hmm, lr=s.hmm_lr)
        writer = torch.optim.AdamW(self.writer.parameters(), s.lr, weight_decay=s.weight_decay, fused=True)
        # The same for every batch, or the visits of short chains would weigh more than those of long ones.
        usual = s.batch_size * len(train.hour) / len(train.chains)

        def draw() -> Batch:
            _, rows, present = train.chains.draw(s.batch_size)
            return Batch._make([*(column[rows] for column in visits), present])

        def label(batch: Batch) -> Losses:
            descend(labeller, loss := -hmm.log_likelihood(*self.hmm(batch)).sum() / usual)
            return {"hmm": loss}

        def write(batch: Batch) -> Losses:
            losses = {name: total / usual for name, total in self.surprise(batch).items()}
            descend(writer, torch.stack(list(losses.values())).sum())
            return losses

        return [
            Phase("hmm", s.hmm_iterations, [Update(label, draw)], [labeller]),
            s.phase("lstm", [Update(write, draw)], writer),
        ]
