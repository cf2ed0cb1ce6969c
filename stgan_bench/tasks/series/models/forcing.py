"""T-Forcing: Graves, "Generating Sequences with Recurrent Neural Networks", 2013.
P-Forcing: Lamb et al., "Professor Forcing: A New Algorithm for Training Recurrent Networks", NeurIPS 2016.

The code behind these rows of TimeGAN's and GT-GAN's tables was not released, so the sizes are ours. The head is a
Gaussian mixture, since with a squared error a sequence would be fixed by its first value. It starts from zeros.
Gradients are clipped at 1. The likelihood is a mean over the features, so the professor's term weighs more than
it would against their sum.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.adversary import Adversary, Game
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.gaps import with_gaps_of
from stgan_bench.nn.mixture import Mixture
from stgan_bench.nn.recurrent import BothWays
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows

TEACHES_ABOVE, RESTS_ABOVE = 0.75, 0.99  # the professor's accuracy


class Settings(Schedule, Scaling, Adversary):
    has_other_losses = True

    cell: Cell
    hidden: PositiveInt
    layers: PositiveInt
    components: PositiveInt
    professor_weight: NonNegativeFloat
    lr: PositiveFloat


class Forcing(SeriesModel):
    """With `professor_weight` above zero, a discriminator of hidden states makes it P-Forcing."""

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=settings.cell in GAP_CELLS)
        self.settings, hidden = settings, settings.hidden
        self.rnn = Stepwise(settings.cell, spec.features, hidden, settings.layers)
        self.head = Mixture(hidden, spec.features, settings.components)
        if settings.professor_weight:
            judge = nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1)
            self.professor = nn.Sequential(BothWays("gru", hidden, hidden, 1), *judge)

    def taught(self, x: Tensor) -> Tensor:
        """The states when each step's input is the true one before it."""
        return self.rnn(F.pad(self.centre(x[:, :-1]), (0, 0, 1, 0)))[0]

    def free(self, like: Tensor) -> tuple[Tensor, Tensor]:
        """The states and the values when each input is its own output, hidden where `like` has gaps."""
        state, previous = self.rnn.start(len(like)), torch.zeros_like(like[:, 0])
        states, values = [], []
        for gaps in like.unbind(1):
            h, state = self.rnn.step(previous, state)
            states.append(h)
            values.append(self.head.draw(h))
            previous = with_gaps_of(gaps, self.centre(values[-1]))
        return torch.stack(states, 1), torch.stack(values, 1)

    @override
    def generate(self, n: int) -> Tensor:
        return self.free(torch.zeros(n, self.window, self.features, device=self.device))[1]

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, student = self.settings, adam(self.rnn, self.head, lr=self.settings.lr)
        draw = self.batches(train, s.batch_size)

        def teacher(x: Tensor) -> Losses:
            loss = self.head.nll(self.taught(x), x)
            descend(student, loss, clip=1.0)
            return {"nll": loss}

        if not s.professor_weight or s.objective == "none":
            return [s.phase("forcing", [Update(teacher, draw)], student)]
        game = Game(s, self.professor, adam(self.professor, lr=s.lr))

        def professor(x: Tensor) -> Losses:
            taught, free, teaches = self.taught(x), self.free(x)[0], x.new_ones(())

            def still_errs(on_taught: Tensor, on_free: Tensor) -> Tensor:
                nonlocal teaches
                accuracy = torch.cat([on_taught > 0, on_free < 0]).float().mean()
                teaches = accuracy > TEACHES_ABOVE
                return accuracy <= RESTS_ABOVE

            losses = game.train_discriminator(self.professor, taught, free, rule=still_errs)
            nll, fooling = self.head.nll(taught, x), game.generator_loss(self.professor, None, free)
            descend(student, nll + s.professor_weight * teaches * fooling, clip=1.0)
            return losses | {"nll": nll, "generator": fooling}

        return [s.phase("forcing", [Update(professor, draw)], student, game.optimizer)]
