"""AOSeRec, inspired by Zhao et al., "Adversarial Oracular Seq2seq Learning for Sequential Recommendation", IJCAI 2020,
as Gao et al.'s survey describes it.

One GRU reads the recent visits, and another writes the next five. After training by likelihood, the writer is fed more
and more often the oracle: the best by BLEU of several of its own sequences. A discriminator rewards them too. All sizes
and rates are ours. Places share one vector as inputs and as outputs, and the mean of earlier visits joins the state.
With `habit`, the writer corrects logits that come from counting.
"""

from functools import partial
from typing import NamedTuple, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.adversary import Adversary, Game, Rates
from stgan_bench.nn.categorical import drawn
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.products import product
from stgan_bench.nn.recurrent import GRU, Recurrent
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.recommendation.bleu import bleu
from stgan_bench.tasks.recommendation.data import AHEAD, Example, Histories, PlaceSpec, Query
from stgan_bench.tasks.recommendation.models.base import PROFILE, Recommender, profile
from stgan_bench.tasks.recommendation.models.habit import Habit

JUDGED = 5  # the visits that the discriminator reads before the new ones


class Settings(Schedule, Adversary, Rates):
    has_other_losses = True

    width: PositiveInt
    recent: PositiveInt
    habit: bool
    dropout: Fraction
    weight_decay: NonNegativeFloat
    warm_iterations: NonNegativeInt
    candidates: PositiveInt
    oracle_share: Fraction
    reward_weight: NonNegativeFloat


class Read(NamedTuple):
    """What the writer starts from."""

    state: Tensor
    lasting: Tensor  # added to each of its outputs
    bias: Tensor  # (B, places)
    latest: Tensor


class Seq2Seq(nn.Module):
    def __init__(self, places: int, settings: Settings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.place, self.bias = nn.Parameter(0.1 * torch.randn(places + 1, width)), nn.Parameter(torch.zeros(places))
        self.reader, self.writer, self.profile = GRU(width, width, 1), nn.GRUCell(width, width), nn.Linear(width, width)
        self.habit = Habit(places) if settings.habit else None

    def read(self, past: Tensor) -> Read:
        visits, known = F.embedding(past[:, -PROFILE:], self.place), (past[:, -PROFILE:] < len(self.bias)).float()
        mean = profile(visits, known)
        bias = self.habit(past) if self.habit else self.bias.expand(len(past), -1)
        return Read(self.reader(visits[:, -self.settings.recent :])[0][:, -1], self.profile(mean), bias, past[:, -1])

    def step(self, state: Tensor, previous: Tensor) -> Tensor:
        return self.writer(F.embedding(previous, self.place), state)

    def logits(self, read: Read, states: Tensor) -> Tensor:
        """(B, K, width) to (B, K, places)."""
        outputs = F.dropout(states + read.lasting[:, None], self.settings.dropout, self.training)
        return product(outputs.flatten(0, 1), self.place[:-1].T).view(*states.shape[:2], -1) + read.bias[:, None]

    def log_chances(self, read: Read, fed: Tensor) -> Tensor:
        """(B, AHEAD, places), as it is fed these visits."""
        states = [read.state]
        for previous in (read.latest, *fed[:, :-1].unbind(1)):
            states.append(self.step(states[-1], previous))
        return self.logits(read, torch.stack(states[1:], 1)).log_softmax(2)

    @torch.no_grad()
    def write(self, read: Read, count: int) -> Tensor:
        """(B, count, AHEAD)."""
        state, visits = read.state.repeat_interleave(count, 0), [read.latest.repeat_interleave(count)]
        for _ in range(AHEAD):
            state = self.step(state, visits[-1])
            chances = self.logits(read, state.view(len(read.state), count, -1)).softmax(2)
            visits.append(drawn(chances.flatten(0, 1), 1)[:, 0])
        return torch.stack(visits[1:], 1).view(-1, count, AHEAD)


class AOSeRec(Recommender):
    def __init__(self, spec: PlaceSpec, settings: Settings) -> None:
        super().__init__(spec)
        self.settings, self.generator = settings, Seq2Seq(self.places, settings)
        self.discriminator = Recurrent("gru", settings.width, settings.width, 1, 1)

    @override
    def prepare(self, train: Histories) -> None:
        if self.generator.habit:
            self.generator.habit.fit(train)

    @override
    def scores(self, query: Query) -> Tensor:
        return self.sample(0, query)[0]

    @override
    def sample(self, n: int, context: Query) -> tuple[Tensor, Tensor]:
        """A place's score is its summed chance at the next five steps."""
        read = self.generator.read(context.past)
        state, visits, total = read.state, [read.latest], read.state.new_zeros(())
        for step in range(max(n, AHEAD)):
            state = self.generator.step(state, visits[-1])
            chances = self.generator.logits(read, state[:, None])[:, 0].softmax(1)
            total = total + chances * (step < AHEAD)
            visits.append(chances.argmax(1))
        return total, torch.stack(visits, 1)[:, 1 : n + 1]

    @override
    def phases(self, train: Histories) -> list[Phase]:
        s, g, draw = self.settings, self.generator, partial(train.draw, self.settings.batch_size)
        optimizer = torch.optim.AdamW(g.parameters(), s.generator_lr, s.betas, weight_decay=s.weight_decay, fused=True)
        game = Game(s, self.discriminator, adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas))

        def surprise(log_chances: Tensor, visits: Tensor) -> Tensor:
            """(B,): summed over the visits that are not padding, as a share of five."""
            present = visits < self.places
            return -(log_chances.gather(2, (visits * present)[..., None])[..., 0] * present).mean(1)

        def shown(example: Example, visits: Tensor) -> Tensor:
            """The discriminator reads the generator's vectors. Its own would learn the training visits by heart."""
            visits = visits.where(example.ahead < self.places, self.places)
            return F.embedding(torch.cat([example.past[:, -JUDGED:], visits], 1), g.place.detach())

        def judge(vectors: Tensor) -> Tensor:
            return self.discriminator(vectors)[:, -1]

        def warm_up(example: Example) -> Losses:
            log_chances = g.log_chances(g.read(example.past), example.ahead)
            descend(optimizer, loss := surprise(log_chances, example.ahead).mean())
            return {"likelihood": loss}

        def play(example: Example) -> Losses:
            read, truth = g.read(example.past), example.ahead
            written = g.write(read, s.candidates)
            best = bleu(written, truth[:, None], (truth < self.places)[:, None]).argmax(1)
            oracle = written.take_along_dim(best[:, None, None], 1)[:, 0]
            share = s.oracle_share * (self.iteration + 1) / s.iterations
            fed = oracle.where(torch.rand(len(truth), 1, device=self.device) < share, truth)
            loss = error = surprise(g.log_chances(read, fed), truth).mean()
            losses = game.train_discriminator(judge, shown(example, truth), fake := shown(example, written[:, 0]))
            if game.objective:
                with torch.no_grad():
                    gain = judge(fake)[:, 0].sigmoid()
                policy = ((gain - gain.mean()) * surprise(g.log_chances(read, written[:, 0]), written[:, 0])).mean()
                loss, losses = error + s.reward_weight * policy, losses | {"reward": gain.mean()}
            descend(optimizer, loss)
            return losses | {"likelihood": error}

        update = play if game.objective or s.oracle_share else warm_up
        return [
            Phase("likelihood", s.warm_iterations, [Update(warm_up, draw)], [optimizer]),
            s.phase("joint", [Update(update, draw)], optimizer, game.optimizer),
        ]
