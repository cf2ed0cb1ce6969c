"""AdattTUL, inspired by Gao et al., "Adversarial Mobility Learning for Human Trajectory Classification", IEEE Access
2020, as their survey describes it.

A two-way GRU with attention turns a week into a code. A classifier names its user, a decoder rebuilds the week, and a
GAN keeps the codes close to a learnt prior. The sizes are ours. Attention pools each visit's own vector along with its
state, and the decoder rebuilds categories and hours, but not places. Every training week has a label.
"""

from functools import partial
from itertools import accumulate
from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Model, Phase, Schedule, Update
from stgan_bench.nn.descent import descend
from stgan_bench.nn.prior import Prior, PriorSettings
from stgan_bench.nn.recurrent import GRU, Recurrent
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.linking.data import Labelled, LinkingSpec, Traces, Visits

SHARPNESS = 16  # of the softmax over cosines
USUAL_LENGTH = 20  # of a week


class Settings(Schedule, PriorSettings):
    width: PositiveInt
    hidden: PositiveInt
    lr: PositiveFloat
    weight_decay: NonNegativeFloat
    dropout: Fraction
    hidden_visits: Fraction
    rebuilding_weight: NonNegativeFloat


class Encoder(nn.Module):
    def __init__(self, spec: LinkingSpec, settings: Settings) -> None:
        super().__init__()
        self.settings, self.kinds, width = settings, len(spec.categories) + 1, settings.width
        self.place = nn.Embedding(len(spec.places) + 1, width, padding_idx=-1)
        self.sizes = 7, 24, 7 * 8, *(self.kinds * times for times in (1, 7, 8, 24, self.kinds))  # as in `codes`
        self.context, self.length = nn.Embedding(sum(self.sizes), width), nn.Linear(1, width)
        nn.init.zeros_(self.place.weight)  # so that a place says no more than its visits have taught
        nn.init.normal_(self.context.weight, std=0.03)
        nn.init.zeros_(self.length.weight)
        nn.init.zeros_(self.length.bias)
        self.forwards, self.backwards = GRU(width, settings.hidden, 1), GRU(width, settings.hidden, 1)
        self.attention, self.widen = nn.Linear(2 * settings.hidden, 1), nn.Linear(2 * settings.hidden, width)

    def codes(self, visits: Visits | Labelled) -> Tensor:
        """(8, B, T): a visit's weekday, hour and three hours of the week. Then its category, alone and with each of
        its weekday, three hours of the day, its hour, and the category before it."""
        kind, day, hour = visits.category, visits.hour // 24, visits.hour % 24
        before = F.pad(kind[:, :-1], (1, 0), value=self.kinds - 1)
        codes = (
            day,
            hour,
            visits.hour // 3,
            kind,
            *(kind + self.kinds * each for each in (day, hour // 3, hour, before)),
        )
        offsets = accumulate(self.sizes[:-1], initial=0)
        return torch.stack([code + offset for code, offset in zip(codes, offsets, strict=True)])

    @override
    def forward(self, visits: Visits | Labelled) -> Tensor:
        """(B, width), of unit length."""
        s, present = self.settings, visits.present

        shown = present & (torch.rand(present.shape, device=present.device) >= s.hidden_visits * self.training)
        length = self.length((present.sum(1) / USUAL_LENGTH).log()[:, None, None])
        codes = self.codes(visits)
        # What is repeated n times counts √n times, or one habit would drown the rest of the week.
        repeats = ((codes[..., None] == codes[:, :, None]) & shown[:, None]).sum(3, keepdim=True).clamp_min(1)
        x = (self.place(visits.place) + (self.context(codes) * repeats.rsqrt()).sum(0) + length) * shown[..., None]
        # Each week is reversed within its own length, so that no state has read padding.
        reverse = (present.sum(1, keepdim=True) - 1 - torch.arange(x.shape[1], device=x.device)).clamp(min=0)[..., None]
        states = torch.cat(
            [self.forwards(x)[0], self.backwards(x.take_along_dim(reverse, 1))[0].take_along_dim(reverse, 1)], 2
        )
        weights = self.attention(states).mT.tanh().masked_fill(~shown[:, None], -1e4).softmax(2)
        return F.normalize(
            (weights @ x)[:, 0] + F.dropout(self.widen((weights @ states)[:, 0]), s.dropout, self.training)
        )


class AdattTUL(Model):
    def __init__(self, spec: LinkingSpec, settings: Settings) -> None:
        super().__init__()
        self.settings, self.encoder, width = settings, Encoder(spec, settings), settings.width
        self.classifier = nn.Linear(width, len(spec.users), bias=False)
        self.decoder = Recurrent("gru", width, settings.hidden, 1, self.encoder.kinds + 24)
        self.prior = Prior(width, settings)

    def logits(self, code: Tensor) -> Tensor:
        return SHARPNESS * F.dropout(code, self.settings.dropout, self.training) @ F.normalize(self.classifier.weight).T

    @override
    def sample(self, n: int, context: Visits) -> Tensor:
        return self.logits(self.encoder(context)).softmax(1)

    def rebuilding(self, code: Tensor, week: Labelled) -> Tensor:
        """The surprise at each visit's category and hour, given the code and the visits before it."""
        before = F.pad(self.encoder.context(self.encoder.codes(week)[:, :, :-1]).sum(0), (0, 0, 1, 0))
        outputs = self.decoder(before + code[:, None]).split([self.encoder.kinds, 24], 2)
        errors = [
            -logits.log_softmax(2).gather(2, truth[..., None])[..., 0]
            for logits, truth in zip(outputs, (week.category, week.hour % 24), strict=True)
        ]
        return ((errors[0] + errors[1]) * week.present).sum() / week.present.sum()

    @override
    def phases(self, train: Traces) -> list[Phase]:
        s, weights = (
            self.settings,
            [w for part in (self.encoder, self.classifier, self.decoder) for w in part.parameters()],
        )
        optimizer = torch.optim.AdamW(weights, s.lr, weight_decay=s.weight_decay, fused=True)
        players = self.prior.optimizers()

        def step(week: Labelled) -> Losses:
            code = self.encoder(week)
            naming = -self.logits(code).log_softmax(1).gather(1, week.user[:, None]).mean()
            rebuilding, (adversarial, losses) = self.rebuilding(code, week), self.prior.play(code)
            descend(optimizer, naming + s.rebuilding_weight * rebuilding + adversarial)
            return losses | {"naming": naming, "rebuilding": rebuilding}

        return [s.phase("joint", [Update(step, partial(train.draw, s.batch_size))], optimizer, *players)]
