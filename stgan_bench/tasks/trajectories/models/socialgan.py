"""SocialGAN: Gupta, Johnson, Fei-Fei, Savarese and Alahi, "Social GAN: Socially Acceptable Trajectories with
Generative Adversarial Networks", CVPR 2018.

`paper` is the reported recipe of a released checkpoint, with the ReLU on the discriminator's logit that often stops it
from learning. Departures: batches are drawn with replacement, and a scene is encoded and pooled once for all
its samples, which gives the same result.
Every fold gets 7,500 iterations, where 200 epochs give 6,500 to 8,700. With pooling at each step, the best
sample of each pedestrian is decoded again beside the others' best, which moves it a little.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Model, Phase, Schedule, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Adversary, Game, Rates
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.lstm import lstm_update
from stgan_bench.tasks.trajectories.models.pooling import Pooling
from stgan_bench.tasks.trajectories.scenes import Batch, Crowd, CrowdSpec

type When = Literal["off", "once", "each_step"]


class Settings(Schedule, Adversary, Rates):
    has_other_losses = True

    embedding: PositiveInt
    hidden: PositiveInt
    mlp_width: PositiveInt
    noise: PositiveInt
    noise_per: Literal["scene", "pedestrian"]
    pooling: When
    pooling_width: PositiveInt
    pooled: PositiveInt
    discriminator: Literal["local", "global"]
    discriminator_hidden: PositiveInt
    discriminator_relu: bool
    heading_aligned: bool
    speed_jitter: NonNegativeFloat
    variety: PositiveInt
    variety_per: Literal["scene", "pedestrian", "both"]
    variety_error: Literal["steps", "positions"]
    variety_weight: NonNegativeFloat
    discriminator_steps: PositiveInt
    clip: PositiveFloat | None


def mlp(*sizes: int) -> nn.Sequential:
    """With a ReLU after every layer, the last too."""
    return nn.Sequential(*(layer for size in pairwise(sizes) for layer in (nn.Linear(*size), nn.ReLU())))


def steps_of(path: Tensor) -> Tensor:
    """Displacements, of which the first is zero."""
    return path.diff(dim=-2, prepend=path[..., :1, :])


def turn(vectors: Tensor, rotation: Tensor) -> Tensor:
    """(..., 2) by angles given as (cos, sin)."""
    (x, y), (cos, sin) = vectors.unbind(-1), rotation.unbind(-1)
    return torch.stack([cos * x - sin * y, sin * x + cos * y], -1)


def inverse(rotation: Tensor) -> Tensor:
    return torch.stack([rotation[..., 0], -rotation[..., 1]], -1)


def offsets_of(positions: Tensor, pairs: Tensor, heading: Tensor) -> Tensor:
    """p_j − p_i, as i sees it."""
    i, j = pairs
    return turn(positions.index_select(0, j) - positions.index_select(0, i), inverse(heading).index_select(0, i))


class StepLSTM(nn.Module):
    """An LSTM cell on embedded displacements. Tensors are (features, P).

    It is written out because torch's CPU kernel is compiled anew for each size of batch, and these all differ.
    """

    def __init__(self, embedding: int, hidden: int) -> None:
        super().__init__()
        self.embed, self.cell = nn.Linear(2, embedding), nn.LSTMCell(embedding, hidden)

    def stepper(self) -> Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]:
        """From (step, h, c) to (h, c). The embedding is linear, so one product gives all the gates."""
        cell = self.cell
        bias = cell.bias_ih + cell.bias_hh + cell.weight_ih @ self.embed.bias
        weight = torch.cat([cell.weight_hh, cell.weight_ih @ self.embed.weight, bias[:, None]], 1)
        return lambda step, h, c: lstm_update(weight @ torch.cat([h, step, torch.ones_like(step[:1])]), c, dim=0)

    @override
    def forward(self, steps: Tensor) -> Tensor:
        """(P, T, 2) to the last state, (P, hidden)."""
        advance = self.stepper()
        h = c = steps.new_zeros(self.cell.hidden_size, len(steps))
        for step in steps.permute(1, 2, 0):
            h, c = advance(step, h, c)
        return h.T


class Generator(nn.Module):
    def __init__(self, steps: int, s: Settings) -> None:
        super().__init__()
        embedding, hidden, pooling, pooled = s.embedding, s.hidden, s.pooling, s.pooled
        self.steps, self.encoder = steps, StepLSTM(embedding, hidden)
        self.pool = None if pooling == "off" else Pooling(embedding, hidden, s.pooling_width, pooled)
        self.context = mlp(hidden + pooled * (pooling != "off"), s.mlp_width, hidden - s.noise)
        self.decoder, self.head = StepLSTM(embedding, hidden), nn.Linear(hidden, 2)
        self.pool_again = Pooling(embedding, hidden, s.pooling_width, pooled) if pooling == "each_step" else None
        self.merge = mlp(hidden + pooled, s.mlp_width, hidden) if pooling == "each_step" else None

    def encode(self, batch: Batch, heading: Tensor) -> Tensor:
        h = self.encoder(turn(steps_of(batch.past), inverse(heading)[:, None]))
        if self.pool:
            h = torch.cat([h, self.pool(h, batch.pairs, offsets_of(batch.past[:, -1], batch.pairs, heading))], 1)
        return self.context(h)

    def decode(self, batch: Batch, heading: Tensor, context: Tensor, noise: Tensor) -> Tensor:
        """Noise (K, P, Z) to displacements (K, P, steps, 2). Inside, tensors are (features, K·P)."""
        draws, count = len(noise), len(context)
        h = torch.cat([context.expand(draws, -1, -1), noise], 2).flatten(0, 1).T
        c, step = h.new_zeros(()), turn(batch.past[:, -1] - batch.past[:, -2], inverse(heading)).repeat(draws, 1).T
        advance, steps = self.decoder.stepper(), []
        if self.pool_again:
            shift = count * torch.arange(draws, device=h.device)[:, None]
            pairs, headings = (batch.pairs[:, None] + shift).flatten(1), heading.repeat(draws, 1)
            positions = batch.past[:, -1].repeat(draws, 1)
        for _ in range(self.steps):
            h, c = advance(step, h, c)
            step = torch.addmm(self.head.bias[:, None], self.head.weight, h)
            steps.append(step)
            if self.pool_again and self.merge:
                positions = positions + turn(step.T, headings)
                pooled = self.pool_again(h.T, pairs, offsets_of(positions, pairs, headings))
                h = self.merge(torch.cat([h.T, pooled], 1)).T
        return turn(torch.stack(steps).permute(2, 0, 1).unflatten(0, (draws, count)), heading[:, None])


class Discriminator(nn.Module):
    def __init__(self, embedding: int, hidden: int, mlp_width: int, pooling_width: int | None, relu: bool) -> None:
        super().__init__()
        self.encoder = StepLSTM(embedding, hidden)
        self.pool = Pooling(embedding, hidden, pooling_width, hidden) if pooling_width else None
        self.head = mlp(hidden, mlp_width, 1)[: None if relu else -1]

    @override
    def forward(self, batch: Batch, heading: Tensor, future_steps: Tensor) -> Tensor:
        h = self.encoder(turn(torch.cat([steps_of(batch.past), future_steps], 1), inverse(heading)[:, None]))
        if self.pool:
            h = self.pool(h, batch.pairs, offsets_of(batch.past[:, 0], batch.pairs, heading))
        return self.head(h)[:, 0]


def as_roughly_real(logits: Tensor) -> Tensor:
    """The cross-entropy with a label between 0.7 and 1.2, which is drawn once for all."""
    return F.softplus(logits) - (0.7 + 0.5 * torch.rand((), device=logits.device)) * logits


class SocialGAN(Model):
    def __init__(self, spec: CrowdSpec, settings: Settings) -> None:
        super().__init__()
        self.settings = s = settings
        if s.noise >= s.hidden:
            raise UserError(
                f"model.noise={s.noise} is part of the decoder's state: it must be below model.hidden={s.hidden}."
            )
        self.generator = Generator(spec.predicted, s)
        pools = s.pooling_width if s.discriminator == "global" else None
        self.discriminator = Discriminator(
            s.embedding, s.discriminator_hidden, s.mlp_width, pools, s.discriminator_relu
        )
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.kaiming_normal_(layer.weight)

    def heading(self, batch: Batch) -> Tensor:
        """(P, 2): the direction that each pedestrian's coordinates call east."""
        walked = batch.past[:, -1] - batch.past[:, -3:][:, 0]
        angle = torch.atan2(walked[:, 1], walked[:, 0]) * self.settings.heading_aligned
        return torch.stack([angle.cos(), angle.sin()], 1)

    def draw_noise(self, draws: int, batch: Batch) -> Tensor:
        if self.settings.noise_per == "pedestrian":
            return torch.randn(draws, len(batch.scene), self.settings.noise, device=self.device)
        return torch.randn(draws, len(batch.sizes), self.settings.noise, device=self.device)[:, batch.scene]

    def forecast(self, draws: int, batch: Batch, heading: Tensor) -> Tensor:
        return self.generator.decode(
            batch, heading, self.generator.encode(batch, heading), self.draw_noise(draws, batch)
        )

    @override
    def sample(self, n: int, context: Batch) -> Tensor:
        return context.past[:, -1:] + self.forecast(n, context, self.heading(context)).cumsum(2)

    def augmented(self, batch: Batch) -> Batch:
        """Each scene at another scale, and mirrored half of the time."""
        if not self.settings.speed_jitter:
            return batch
        size, side = torch.randn(2, len(batch.sizes), device=self.device)
        scale = (self.settings.speed_jitter * size).exp()[:, None] * torch.stack(
            [torch.ones_like(side), side.sign()], 1
        )
        return batch._replace(
            past=batch.past * scale[batch.scene, None], future=batch.future * scale[batch.scene, None]
        )

    def errors(self, steps: Tensor, truth: Tensor) -> Tensor:
        """(K, P, steps, 2) to (K, P): the code's squared error of the displacements, or the paper's distance."""
        if self.settings.variety_error == "steps":
            return (steps - truth).square().sum(3).mean(2)
        return (steps - truth).cumsum(2).norm(dim=3).mean(2)

    def best_draws(self, batch: Batch, errors: Tensor) -> Tensor:
        """Errors (K, P) to each pedestrian's best draw, or its scene's, or both: (1 or 2, P)."""
        by_scene = errors.new_zeros(len(errors), len(batch.sizes)).index_add_(1, batch.scene, errors)
        best = {"scene": by_scene.argmin(0)[batch.scene], "pedestrian": errors.argmin(0)}
        return torch.stack([draws for per, draws in best.items() if self.settings.variety_per in (per, "both")])

    @override
    def phases(self, train: Crowd) -> list[Phase]:
        s = self.settings
        generator, discriminator = (
            adam(self.generator, lr=s.generator_lr),
            adam(self.discriminator, lr=s.discriminator_lr),
        )
        game = Game(s, self.discriminator, discriminator, batching="apart")
        if game.objective and s.objective == "non_saturating":
            game.objective = replace(game.objective, on_real=as_roughly_real, fooling=as_roughly_real)

        def unpack(batch: Batch) -> tuple[Batch, Tensor, Tensor]:
            batch = self.augmented(batch)
            return batch, self.heading(batch), batch.future.diff(dim=1, prepend=batch.past[:, -1:])

        def train_discriminator(batch: Batch) -> Losses:
            batch, heading, truth = unpack(batch)
            with torch.no_grad():
                fake = self.forecast(1, batch, heading)[0]
            return game.train_discriminator(
                partial(self.discriminator, batch, heading), truth, fake, present=batch.present
            )

        def train_generator(batch: Batch) -> Losses:
            batch, heading, truth = unpack(batch)
            context, noise = self.generator.encode(batch, heading), self.draw_noise(s.variety, batch)
            # Only the best sample and the last get a gradient, so only those are decoded with one.
            with torch.no_grad():
                errors = self.errors(self.generator.decode(batch, heading, context, noise), truth)
                best_noise = noise.take_along_dim(self.best_draws(batch, errors)[..., None], 0)
            decoded = self.generator.decode(batch, heading, context, torch.cat([best_noise, noise[-1:]]))
            best, last = decoded[:-1], decoded[-1]
            # A mean within each scene, and a sum over the scenes.
            variety = (self.errors(best, truth).mean(0) * batch.present / batch.sizes[batch.scene]).sum()
            judge = partial(self.discriminator, batch, heading)
            adversarial = game.generator_loss(judge, truth, last, present=batch.present)
            descend(generator, adversarial + s.variety_weight * variety, clip=s.clip)
            return {"generator": adversarial, "variety": variety}

        draw = partial(train.draw, s.batch_size)
        updates = [Update(train_discriminator, draw, s.discriminator_steps), Update(train_generator, draw)]
        return [s.phase("joint", updates, generator, discriminator)]
