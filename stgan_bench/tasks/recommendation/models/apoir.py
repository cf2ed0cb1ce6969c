"""APOIR: Zhou et al., "Adversarial Point-of-Interest Recommendation", WWW 2019.

A recommender proposes new places, and a discriminator ranks the best of them below one that the user went to. The
authors' code has only that ranking, which here learns by Adam with no L2 term. The recommender and its losses are
ours, after the survey's description. It first learns by likelihood, which `likelihood_weight` keeps on. Check-ins have
no friendships, so the reward has only its geographic term. A user's vector includes the mean of the places visited, so
that a new user has one too. With `habit`, the recommender corrects logits that come from counting.
"""

from functools import partial
from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.adversary import Adversary, Choice, Game, Rates
from stgan_bench.nn.categorical import drawn
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.products import product
from stgan_bench.nn.recurrent import GRU
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.recommendation.data import Example, Histories, PlaceSpec, Query
from stgan_bench.tasks.recommendation.models.base import PROFILE, Recommender, counted, profile
from stgan_bench.tasks.recommendation.models.habit import Habit

NEAR = 0.1  # degrees


class Settings(Schedule, Adversary, Rates):
    has_other_losses = True

    width: PositiveInt
    recent: PositiveInt
    habit: bool
    proposals: PositiveInt
    dropout: Fraction
    weight_decay: NonNegativeFloat
    warm_iterations: NonNegativeInt
    likelihood_weight: NonNegativeFloat
    reward_weight: NonNegativeFloat
    objective: Choice = "relativistic"  # −ln σ(visited − proposed)


class Factors(nn.Module):
    """A vector for each user and place, and one more of each for the unknown. A score is user · place + bias."""

    def __init__(self, users: int, places: int, width: int) -> None:
        super().__init__()
        self.user, self.place = (nn.Parameter(0.1 * torch.randn(count + 1, width)) for count in (users, places))
        self.bias = nn.Parameter(torch.zeros(places))

    @override
    def forward(self, user: Tensor, places: Tensor) -> Tensor:
        """(B,) and (B, K) to (B, K)."""
        vectors = F.embedding(places, self.place) * F.embedding(user, self.user)[:, None]
        return vectors.sum(2) + self.bias[places]


def reward(position: Tensor | None, past: Tensor, places: Tensor) -> Tensor:
    """0.7, and more for a place near those where the user has been."""
    if position is None:
        return torch.full(places.shape, 0.7, device=places.device)
    visits = past.sort().values
    counts = (visits < len(position)) & (visits.diff(prepend=visits[:, :1] - 1) != 0)  # each place once
    gaps = (position[places][:, :, None] - position[visits.clamp(max=len(position) - 1)][:, None]).norm(dim=3)
    return 0.7 + 0.2 * (((gaps > 0) & (gaps <= NEAR) & counts[:, None]) / (0.5 + gaps)).sum(2).clamp(max=10)


class APOIR(Recommender):
    def __init__(self, spec: PlaceSpec, settings: Settings) -> None:
        super().__init__(spec)
        self.settings = s = settings
        self.factors, self.reader = Factors(self.users, self.places, s.width), GRU(s.width, s.width, 1)
        self.profile, self.habit = nn.Linear(s.width, s.width), Habit(self.places) if s.habit else None
        self.discriminator = Factors(self.users, self.places, s.width)

    @override
    def prepare(self, train: Histories) -> None:
        if self.habit:
            self.habit.fit(train)

    @override
    def scores(self, query: Query | Example) -> Tensor:
        s, f, past = self.settings, self.factors, query.past[:, -PROFILE:]
        visits, known = F.embedding(past, f.place), (past < self.places).float()
        mean = profile(visits, known)
        # Training sometimes hides who the user is, as a new one's name would.
        hidden = torch.rand(len(past), device=self.device) < s.dropout * self.training
        user = F.embedding(query.user.masked_fill(hidden, self.users), f.user)
        state = self.reader(visits[:, -s.recent :])[0][:, -1] + user + self.profile(mean)
        bias = self.habit(query.past) if self.habit else f.bias
        return product(F.dropout(state, s.dropout, self.training), f.place[:-1].T, plus=bias)

    @override
    def phases(self, train: Histories) -> list[Phase]:
        s, draw = self.settings, partial(train.draw, self.settings.batch_size)
        weights = [weight for name, weight in self.named_parameters() if not name.startswith("discriminator")]
        recommender = torch.optim.AdamW(weights, s.generator_lr, s.betas, weight_decay=s.weight_decay, fused=True)
        game = Game(s, self.discriminator, adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas))

        def likelihood(log_chances: Tensor, example: Example) -> Tensor:
            present = example.ahead < self.places
            return -(log_chances.gather(1, example.ahead * present) * present).sum() / present.sum()

        def warm_up(example: Example) -> Losses:
            descend(recommender, loss := likelihood(self.scores(example).log_softmax(1), example))
            return {"likelihood": loss}

        def play(example: Example) -> Losses:
            scores, user = self.scores(example), example.user
            error = likelihood(scores.log_softmax(1), example)
            seen = counted(torch.cat([example.past, example.ahead], 1), self.places) > 0
            log_chances = scores.masked_fill(seen, -1e4).log_softmax(1)
            proposed = drawn(log_chances.detach().exp(), s.proposals)
            on_real, on_proposed = self.discriminator(user, example.ahead[:, :1]), self.discriminator(user, proposed)
            gain = reward(train.position, example.past[:, -PROFILE:], proposed) * F.softplus(on_proposed.detach())
            on_fake = on_proposed.gather(1, gain.argmax(1, keepdim=True))

            def squared_slopes() -> Tensor:  # a score is linear in the place's vector
                return F.embedding(example.user, self.discriminator.user).square().sum(1)

            losses = game.step(on_real, on_fake, squared_slopes)
            policy = -((gain - gain.mean(1, keepdim=True)) * log_chances.gather(1, proposed)).mean()
            descend(recommender, s.likelihood_weight * error + s.reward_weight * policy)
            return losses | {"likelihood": error, "reward": gain.mean()}

        return [
            Phase("likelihood", s.warm_iterations, [Update(warm_up, draw)], [recommender]),
            s.phase("joint", [Update(play if game.objective else warm_up, draw)], recommender, game.optimizer),
        ]
