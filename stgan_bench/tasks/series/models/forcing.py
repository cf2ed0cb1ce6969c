"""T-Forcing: Graves, "Generating Sequences with Recurrent Neural Networks", 2013.
P-Forcing: Lamb et al., "Professor Forcing: A New Algorithm for Training Recurrent Networks", NeurIPS 2016.

The code behind these rows of TimeGAN's and GT-GAN's tables was not released, so the sizes are ours. The head is a
Gaussian mixture, since with a squared error a sequence would be fixed by its first value. It starts from zeros.
"""

from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import with_gaps_of
from stgan_bench.nn.losses import as_fake, as_real
from stgan_bench.nn.recurrent import BothWays
from stgan_bench.nn.stepwise import GAP_CELLS, Cell, Stepwise
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.models.mixture import Mixture
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import SeriesSpec, Windows

TEACHES_ABOVE, RESTS_ABOVE = 0.75, 0.99  # the professor's accuracy


class Forcing(SeriesModel):
    """With `professor_weight` above zero, a discriminator of hidden states makes it P-Forcing."""

    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        cell: Cell,
        hidden: PositiveInt,
        layers: PositiveInt,
        components: PositiveInt,
        professor_weight: NonNegativeFloat,
        batch_size: PositiveInt,
        iterations: NonNegativeInt,
        lr: PositiveFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=cell in GAP_CELLS)
        self.batch_size, self.iterations, self.lr, self.average = batch_size, iterations, lr, average
        self.professor_weight, self.monitor = professor_weight, Monitor(validate_every) if validate_every else None
        self.rnn, self.head = Stepwise(cell, spec.features, hidden, layers), Mixture(hidden, spec.features, components)
        if professor_weight:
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
        optimizers = [adam(self.rnn, self.head, lr=self.lr)]
        if self.professor_weight:
            optimizers.append(adam(self.professor, lr=self.lr))

        def teacher(x: Tensor) -> Losses:
            loss = self.head.nll(self.taught(x), x)
            descend(optimizers[0], loss, clip=1.0)
            return {"nll": loss}

        def professor(x: Tensor) -> Losses:
            taught, free = self.taught(x), self.free(x)[0]
            on_taught, on_free = self.professor(torch.cat([taught, free]).detach()).chunk(2)
            loss = as_real(on_taught) + as_fake(on_free)
            accuracy = torch.cat([on_taught > 0, on_free < 0]).float().mean()
            descend(optimizers[1], loss, only_if=accuracy <= RESTS_ABOVE)
            with frozen(self.professor):
                nll, adversarial = self.head.nll(taught, x), as_real(self.professor(free))
            descend(optimizers[0], nll + self.professor_weight * (accuracy > TEACHES_ABOVE) * adversarial, clip=1.0)
            return {"nll": nll, "generator": adversarial, "discriminator": loss}

        updates = [Update(professor if self.professor_weight else teacher, self.batches(train, self.batch_size))]
        return [Phase("forcing", self.iterations, updates, optimizers, self.monitor, self.average)]
