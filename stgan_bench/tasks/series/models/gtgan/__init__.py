"""GT-GAN: Jeon, Kim, Song, Cho and Park, "GT-GAN: General Purpose Time Series Synthesis with Generative
Adversarial Networks", NeurIPS 2022.

This follows the authors' code where it differs from the paper: one noise vector repeated over time
(`noise=wiener` is the paper's path), a logit at every step, reconstructions as the discriminator's real
input (`joint_autoencoder=false` shows it the data), and a moment loss. Departures from that code: time runs
forwards, and the flow is solved in fixed steps (`solver=dopri5` is adaptive). Inside, sequences are
(T, features, B).
"""

import math
from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import interpolated, observed_mse, spline_filled, with_gaps_of
from stgan_bench.nn.losses import as_fake, as_real, moment_gap
from stgan_bench.nn.ode import Method
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.models.gtgan.encoder import NeuralCDE
from stgan_bench.tasks.series.models.gtgan.flow import Flow, Solver
from stgan_bench.tasks.series.models.gtgan.gru_ode import Network
from stgan_bench.tasks.series.models.gtgan.noise import Noise, noise_path
from stgan_bench.tasks.series.models.steps import step_gap
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows

SPREAD = 1 / 8  # a centred decoder takes the latents to be 1/2 ± this


class GTGAN(SeriesModel):
    conditions: tuple[str, ...] = ("times",)

    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
        centred: bool,
        hidden: PositiveInt,
        encoder_solver: Method,
        decoder_layers: PositiveInt,
        discriminator_layers: PositiveInt,
        euler_steps: PositiveInt,
        output: Literal["sigmoid", "softplus", "linear"],
        flow_hidden: list[PositiveInt],
        solver: Solver,
        solver_steps: PositiveInt,
        tolerance: PositiveFloat,
        noise: Noise,
        step_noise: NonNegativeInt,
        instance_noise: NonNegativeFloat,
        batch_size: PositiveInt,
        autoencoder_iterations: NonNegativeInt,
        iterations: NonNegativeInt,
        joint_autoencoder: bool,
        discriminator_steps: PositiveInt,
        likelihood_every: PositiveInt | None,
        likelihood_weight: PositiveFloat,
        autoencoder_lr: PositiveFloat,
        generator_lr: PositiveFloat,
        discriminator_lr: PositiveFloat,
        betas: tuple[Fraction, Fraction],
        moments: Literal["per_step", "per_feature", "pooled"],
        moment_weight: NonNegativeFloat,
        step_weight: NonNegativeFloat,
        discriminator_threshold: NonNegativeFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=True)
        if output != "linear" and not self.scaler.bounded:
            raise UserError(f"model.scaling={scaling} gives negative values: add model.output=linear.")
        if iterations and not (autoencoder_iterations or joint_autoencoder):
            raise UserError("The autoencoder would never train: add model.joint_autoencoder=true.")
        self.centred, self.hidden, self.output, self.batch_size = centred, hidden, output, batch_size
        self.noise, self.step_noise, self.instance_noise = noise, step_noise, instance_noise
        self.schedule, self.joint_autoencoder = (autoencoder_iterations, iterations), joint_autoencoder
        self.discriminator_steps, self.likelihood_every = discriminator_steps, likelihood_every
        self.rates, self.betas = (autoencoder_lr, generator_lr, discriminator_lr), betas
        self.moments, self.moment_weight, self.step_weight = moments, moment_weight, step_weight
        self.likelihood_weight, self.average = likelihood_weight, average
        self.discriminator_threshold = discriminator_threshold
        self.monitor = Monitor(validate_every) if validate_every else None
        if step_noise > self.latent_width():
            raise UserError(f"model.step_noise={step_noise} is more than the noise's {self.latent_width()} channels.")

        self.encoder = NeuralCDE(spec.window, spec.features, hidden, encoder_solver)
        self.decoder = Network(hidden, hidden, decoder_layers, euler_steps, spec.features)
        self.discriminator = Network(spec.features, hidden, discriminator_layers, euler_steps, 1)
        self.generator = Flow(self.latent_width() + 1, flow_hidden, solver, solver_steps, tolerance)

    def latent_width(self) -> int:
        return self.hidden

    def grid(self) -> Tensor:
        return torch.arange(self.window, device=self.device, dtype=torch.float32)

    def encode(self, x: Tensor) -> Tensor:
        """The spline through the filled steps is the very spline that filled them."""
        x = spline_filled(x) if self.gaps else x
        return self.encoder(self.centre(x) / 4 if self.centred else x)

    def decode(self, h: Tensor, extra_times: Tensor | None = None) -> Tensor:
        x = self.decoder((h - 0.5) / SPREAD if self.centred else h, extra_times)
        return x.sigmoid() if self.output == "sigmoid" else F.softplus(x) if self.output == "softplus" else x

    def to_latent(self, y: Tensor) -> Tensor:
        """The flow works on the latents' logarithms. Centred, a unit normal y gives about 1/2 ± SPREAD."""
        return (2 * SPREAD * y).exp() / 2 if self.centred else y.exp()

    def from_latent(self, h: Tensor) -> Tensor:
        h = h.clamp_min(1e-12)
        return (2 * h).log() / (2 * SPREAD) if self.centred else h.log()

    def _from_noise(self, z: Tensor, times: Tensor) -> Tensor:
        """(T, B, H) to (T, B, H + 1): the flow carries each step's time as one more channel."""
        times = times / self.window if self.centred else times
        rows = torch.cat([z, times[:, None, None].expand(-1, z.shape[1], 1)], 2)
        return self.generator.to_data(rows.flatten(0, 1)).view_as(rows)

    def flow_output(self, n: int, extra_times: Tensor | None) -> Tensor:
        """At every step of the grid, and then at any extra times."""
        times = self.grid() if extra_times is None else torch.cat([self.grid(), extra_times])
        z = noise_path(self.noise, times, self.window, n, self.latent_width(), self.step_noise)
        return self._from_noise(z, times)[..., :-1].mT.contiguous()

    def fake(self, n: int, extra_times: Tensor | None = None) -> Tensor:
        return self.decode(self.to_latent(self.flow_output(n, extra_times)), extra_times)

    @override
    def generate(self, n: int) -> Tensor:
        return self.fake(n).permute(2, 0, 1)

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        if context is None or context.times is None:
            return super().sample(n)
        return self.scaler.inverse(self.fake(n, context.times)[self.window :].permute(2, 0, 1))

    def judge(self, x: Tensor) -> Tensor:
        x = self.centre(x) if self.centred else x
        return self.discriminator(x + self.instance_noise * torch.randn_like(x) if self.instance_noise else x)

    def as_observed(self, sequences: Tensor, x: Tensor) -> Tensor:
        """With straight lines across the gaps of x, so that gaps do not tell the data from generated sequences."""
        if not self.gaps:
            return sequences
        return interpolated(with_gaps_of(x, sequences.permute(2, 0, 1)), x.new_zeros(())).permute(1, 2, 0)

    def likelihood_loss(self, y: Tensor) -> Tensor:
        """−mean(log N(w_i; w_{i−1}, I) + log det) of the flow's outputs, plus its kinetic energy.

        The latents' own likelihood differs by Σ log h_i, which does not depend on the flow.
        """
        y = y.mT  # (T, B, H)
        time_channel = self._from_noise(torch.zeros_like(y[:, :1]), self.grid())[..., -1:]  # one for the batch
        rows = torch.cat([y, time_channel.expand(-1, y.shape[1], 1)], 2)
        probe = torch.randn_like(rows).sign()
        noise, log_det, kinetic = self.generator.to_noise(rows.flatten(0, 1), probe.flatten(0, 1))
        w = noise.view_as(rows)[..., :-1]
        steps = w.diff(dim=0, prepend=torch.zeros_like(w[:1]))
        log_normal = -(steps.square() + math.log(2 * math.pi)).sum(2) / 2
        return -log_normal.mean() - log_det.mean() + kinetic.mean()

    def moment_loss(self, fake: Tensor, x: Tensor) -> Tensor:
        fake = fake.permute(2, 0, 1)
        # The released code has no moments by step for data with gaps.
        over = {"per_step": 2 if self.gaps else 0, "per_feature": 1, "pooled": 2}[self.moments]
        loss = self.moment_weight * moment_gap(fake.flatten(0, over), x.flatten(0, over), correction=1)
        return loss + self.step_weight * step_gap(fake, x) if self.step_weight else loss

    @override
    def phases(self, train: Windows) -> list[Phase]:
        autoencoder_lr, generator_lr, discriminator_lr = self.rates
        autoencoder = adam(self.encoder, self.decoder, lr=autoencoder_lr)
        generator = adam(self.generator, lr=generator_lr, betas=self.betas)
        discriminator = adam(self.discriminator, lr=discriminator_lr, betas=self.betas)

        def reconstruct(x: Tensor) -> tuple[Tensor, Tensor]:
            """One autoencoder step. Returns its loss, and the reconstruction from before the step."""
            x_tilde = self.decode(self.encode(x))
            loss = 10 * observed_mse(x_tilde, x.permute(1, 2, 0)).sqrt()
            descend(autoencoder, loss)
            return loss, x_tilde.detach()

        def train_autoencoder(x: Tensor) -> Losses:
            return {"reconstruction": reconstruct(x)[0]}

        def shown(sequences: Tensor, x: Tensor) -> Tensor:
            return sequences if self.joint_autoencoder else self.as_observed(sequences, x)  # reconstructions are whole

        def train_discriminator(x: Tensor) -> Losses:
            with torch.no_grad():
                fake = self.fake(len(x))
            losses, real = {}, x.permute(1, 2, 0)
            if self.joint_autoencoder:
                losses["reconstruction"], real = reconstruct(x)
            on_real, on_fake = self.judge(torch.cat([shown(real, x), shown(fake, x)], 2)).chunk(2, 2)
            loss = as_real(on_real) + as_fake(on_fake)
            descend(discriminator, loss, only_if=loss > self.discriminator_threshold)
            return {"discriminator": loss, **losses}

        def train_likelihood(x: Tensor) -> Losses:
            with torch.no_grad():
                h = self.encode(x)
            loss = self.likelihood_loss(self.from_latent(h))
            descend(generator, self.likelihood_weight * loss)
            return {"likelihood": loss}

        def train_generator(x: Tensor) -> Losses:
            with frozen(self.decoder, self.discriminator):
                fake = self.fake(len(x))
                adversarial = as_real(self.judge(shown(fake, x)))
            moments = self.moment_loss(fake, x)
            descend(generator, adversarial + moments)
            return {"generator": adversarial, "moments": moments}

        draw = self.batches(train, self.batch_size)
        joint = [
            Update(train_discriminator, draw, times=self.discriminator_steps),
            *([Update(train_likelihood, draw, every=self.likelihood_every)] if self.likelihood_every else []),
            Update(train_generator, draw),
        ]
        first, second = self.schedule
        return [
            Phase("autoencoder", first, [Update(train_autoencoder, draw)], [autoencoder], average=self.average),
            Phase("joint", second, joint, [autoencoder, generator, discriminator], self.monitor, self.average),
        ]
