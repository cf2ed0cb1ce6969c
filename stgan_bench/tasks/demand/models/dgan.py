"""D-GAN: Saxena and Cao, "D-GAN: Deep Generative Adversarial Nets for Spatio-Temporal Prediction", 2019.

This follows the published description: variational encoders of the demand and of external factors, a fusion of
their codes, a generator, and a least-squares discriminator of (frames, code) pairs. The paper's sizes could not
be checked and it has no code, so no reproduction is claimed. The encoder sees the history alone.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, override

import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Fraction, Losses, Model, Monitor, Phase, Update
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.fast.products import Linear
from stgan_bench.tasks.demand.models.convlstm import ConvLSTMStack
from stgan_bench.tasks.demand.models.scaling import Scaler, Scaling
from stgan_bench.tasks.demand.timeline import CALENDAR_FEATURES, Examples, GridSpec, History, Timeline

type Filters = Annotated[list[PositiveInt], Field(min_length=1)]
MAPS = 4  # channels on either side of the dense layers


def as_maps(frames: Tensor) -> Tensor:
    """(B, T, C, H, W) to (T, B, H, W, C)."""
    return frames.permute(1, 0, 3, 4, 2).contiguous()


def flat(maps: Tensor) -> Tensor:
    return F.leaky_relu(maps, 0.2).transpose(0, 1).flatten(1)


class Encoder(nn.Module):
    """A sequence of maps to the mean and the log variance of its code."""

    def __init__(self, inputs: int, filters: Sequence[int], steps: int, cells: int, dense: int, latent: int) -> None:
        super().__init__()
        self.stack = ConvLSTMStack(inputs, filters, MAPS, stride=2)
        self.dense, self.heads = Linear(MAPS * -(-steps // 2) * cells, dense), Linear(dense, 2 * latent)

    @override
    def forward(self, maps: Tensor) -> tuple[Tensor, ...]:
        return self.heads(F.leaky_relu(self.dense(flat(self.stack(maps))), 0.2)).chunk(2, 1)


class Generator(nn.Module):
    def __init__(self, spec: GridSpec, filters: Sequence[int], code: int, noise: int) -> None:
        super().__init__()
        self.noise, self.shape = noise, (spec.horizon, *spec.shape[1:], MAPS)
        self.dense = Linear(code + noise, torch.Size(self.shape).numel())
        self.stack = ConvLSTMStack(MAPS, filters, spec.shape[0])

    @override
    def forward(self, code: Tensor) -> Tensor:
        seed = self.dense(torch.cat([code, torch.randn(len(code), self.noise, device=code.device)], 1))
        return self.stack(seed.view(-1, *self.shape).transpose(0, 1)).permute(1, 0, 4, 2, 3)


class Discriminator(nn.Module):
    def __init__(self, spec: GridSpec, filters: Sequence[int], code: int, dropout: float) -> None:
        super().__init__()
        channels, height, width = spec.shape
        self.project, self.stack = Linear(code, height * width), ConvLSTMStack(channels + 1, filters, MAPS)
        self.head = nn.Sequential(nn.Dropout(dropout), Linear(MAPS * spec.horizon * height * width, 1))

    @override
    def forward(self, frames: Tensor, code: Tensor) -> Tensor:
        extra = self.project(code).view(-1, 1, 1, *frames.shape[3:]).expand(-1, frames.shape[1], -1, -1, -1)
        return self.head(flat(self.stack(as_maps(torch.cat([frames, extra], 2)))))


class DGAN(Model):
    def __init__(
        self,
        spec: GridSpec,
        scaling: Scaling,
        history: PositiveInt,
        filters: Filters,
        dense: PositiveInt,
        latent: PositiveInt,
        externals: bool,
        external_filters: Filters,
        external_latent: PositiveInt,
        code: PositiveInt,
        noise: NonNegativeInt,
        dropout: Fraction,
        batch_size: Annotated[int, Field(ge=2)],
        iterations: NonNegativeInt,
        optimizer: Literal["adam", "sgd"],
        lr: PositiveFloat,
        kl_weight: NonNegativeFloat,
        kl_ramp: PositiveInt,
        adversarial_weight: NonNegativeFloat,
        average: Fraction,
        monitor: Literal["rmse", "crps"],
        validate_every: PositiveInt,
    ) -> None:
        super().__init__()
        spec.require_lags([history])
        self.history, self.latent, self.batch_size, self.iterations = history, latent, batch_size, iterations
        self.optimizer, self.lr, self.average = optimizer, lr, average
        self.kl_weight, self.kl_ramp, self.adversarial_weight = kl_weight, kl_ramp, adversarial_weight
        self.monitor, self.scaler = Monitor(validate_every, monitor), Scaler(scaling, spec.shape)

        channels, cells = spec.shape[0], spec.shape[1] * spec.shape[2]
        self.encoder = Encoder(channels, filters, history, cells, dense, latent)
        self.external_encoder = (
            Encoder(CALENDAR_FEATURES, external_filters, history, cells, dense, external_latent) if externals else None
        )
        self.fusion = nn.Sequential(Linear(latent + external_latent * externals, code), nn.LeakyReLU(0.2))
        self.generator = Generator(spec, filters[::-1], code, noise)
        self.discriminator = Discriminator(spec, filters, code, dropout)

    @override
    def prepare(self, train: Timeline) -> None:
        self.scaler.fit(train.seen)

    def posterior(self, past: Tensor, calendar: Tensor) -> tuple[Tensor, Tensor]:
        """The demand's code, then the externals'. Their window ends at the target, since the calendar is known."""
        parts = [self.encoder(as_maps(self.scaler(past)))]
        if self.external_encoder:
            everywhere = calendar[..., None, None].expand(-1, -1, -1, *past.shape[3:])
            parts.append(self.external_encoder(as_maps(everywhere)))
        mean, log_variance = (torch.cat(part, 1) for part in zip(*parts, strict=True))
        return mean, log_variance

    def generate(self, code: Tensor) -> Tensor:
        return self.scaler.squash(self.generator(code))

    @override
    def sample(self, n: int, context: History) -> Tensor:
        mean, log_variance = self.posterior(context.past[:, -self.history :], context.calendar[:, -self.history :])
        z = mean + (log_variance / 2).exp() * torch.randn(n, *mean.shape, device=self.device)
        return self.scaler.inverse(self.generate(self.fusion(z.flatten(0, 1)))).unflatten(0, (n, -1))

    @override
    def phases(self, train: Timeline) -> list[Phase]:
        forecaster = nn.ModuleList(filter(None, [self.encoder, self.external_encoder, self.fusion, self.generator]))
        generator, discriminator = (
            adam(network, lr=self.lr) if self.optimizer == "adam" else torch.optim.SGD(network.parameters(), self.lr)
            for network in (forecaster, self.discriminator)
        )

        def train_both(batch: Examples) -> Losses:
            target, (mean, log_variance) = self.scaler(batch.target), self.posterior(batch.past, batch.calendar)
            z = mean + (log_variance / 2).exp() * torch.randn_like(mean)
            from_prior = torch.cat([torch.randn_like(z[:, : self.latent]), z[:, self.latent :]], 1)
            codes = self.fusion(torch.cat([z, from_prior]))
            frames, count = self.generate(codes), len(z)  # encoded, then fake

            scores = self.discriminator(
                torch.cat([target, frames]).detach(), torch.cat([codes[:count], codes]).detach()
            )
            loss = (scores[:count] - 1).square().mean() + scores[count:].square().mean()
            descend(discriminator, loss)

            terms = (mean.square() + log_variance.exp() - log_variance - 1) / 2
            kl = sum(branch.mean() for branch in terms.tensor_split([self.latent], 1) if branch.numel())
            real = count if self.discriminator.stack.norms else 0  # batch norm must see the same mixture again
            with frozen(self.discriminator):
                scores = self.discriminator(torch.cat([target[:real], frames]), torch.cat([codes[:real], codes]))
            error, adversarial = F.mse_loss(frames[:count], target), (scores[real:] - 1).square().mean()
            beta = self.kl_weight * (self.iteration / self.kl_ramp).clamp(max=1)
            descend(generator, error + beta * kl + self.adversarial_weight * adversarial)
            return {"squared_error": error, "kl": torch.as_tensor(kl), "generator": adversarial, "discriminator": loss}

        updates = [Update(train_both, train.batches(self.batch_size, range(self.history, 0, -1), self.history))]
        return [Phase("joint", self.iterations, updates, [generator, discriminator], self.monitor, self.average)]
