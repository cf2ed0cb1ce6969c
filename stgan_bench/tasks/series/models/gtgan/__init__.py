"""GT-GAN: Jeon, Kim, Song, Cho and Park, "GT-GAN: General Purpose Time Series Synthesis with Generative
Adversarial Networks", NeurIPS 2022.

This follows the authors' code where it differs from the paper: one noise vector repeated over time
(`noise=wiener` is the paper's path), a logit at every step, reconstructions as the discriminator's real
input, and a moment loss. Departures from that code: time runs forwards, and the flow is solved in fixed
steps (`solver=dopri5` is adaptive). Inside, sequences are (T, features, B).
"""

import math
from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from stgan_bench.contracts import Fraction, Losses, Monitor, Phase, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import observed_mse, spline_filled
from stgan_bench.nn.losses import as_fake, as_real, moment_gap
from stgan_bench.nn.ode import Method
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.models.gtgan.encoder import NeuralCDE
from stgan_bench.tasks.series.models.gtgan.flow import Flow, Solver
from stgan_bench.tasks.series.models.gtgan.gru_ode import Network
from stgan_bench.tasks.series.scaling import Scaling
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec, Windows


class GTGAN(SeriesModel):
    conditions: tuple[str, ...] = ("times",)

    def __init__(
        self,
        spec: SeriesSpec,
        scaling: Scaling,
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
        noise: Literal["repeated", "wiener"],
        batch_size: PositiveInt,
        autoencoder_iterations: NonNegativeInt,
        iterations: NonNegativeInt,
        discriminator_steps: PositiveInt,
        likelihood_every: PositiveInt | None,
        autoencoder_lr: PositiveFloat,
        generator_lr: PositiveFloat,
        discriminator_lr: PositiveFloat,
        betas: tuple[Fraction, Fraction],
        moments: Literal["per_step", "pooled"],
        moment_weight: NonNegativeFloat,
        discriminator_threshold: NonNegativeFloat,
        average: Fraction,
        validate_every: PositiveInt | None,
    ) -> None:
        super().__init__(spec, scaling, takes_gaps=True)
        if output != "linear" and not self.scaler.bounded:
            raise UserError(f"model.scaling={scaling} gives negative values: add model.output=linear.")
        self.hidden, self.output, self.noise, self.batch_size = hidden, output, noise, batch_size
        self.schedule = autoencoder_iterations, iterations
        self.discriminator_steps, self.likelihood_every = discriminator_steps, likelihood_every
        self.rates, self.betas = (autoencoder_lr, generator_lr, discriminator_lr), betas
        self.moments, self.moment_weight, self.average = moments, moment_weight, average
        self.discriminator_threshold = discriminator_threshold
        self.monitor = Monitor(validate_every) if validate_every else None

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
        return self.encoder(spline_filled(x) if self.gaps else x)

    def decode(self, h: Tensor, extra_times: Tensor | None = None) -> Tensor:
        x = self.decoder(h, extra_times)
        return x.sigmoid() if self.output == "sigmoid" else F.softplus(x) if self.output == "softplus" else x

    def _from_noise(self, z: Tensor, times: Tensor) -> Tensor:
        """(T, B, H) to (T, B, H + 1): the flow carries each step's time as one more channel."""
        rows = torch.cat([z, times[:, None, None].expand(-1, z.shape[1], 1)], 2)
        return self.generator.to_data(rows.flatten(0, 1)).view_as(rows)

    def flow_output(self, n: int, times: Tensor) -> Tensor:
        if self.noise == "wiener":
            ordered, order = times.sort(stable=True)
            spans = ordered.diff(prepend=ordered[:1] - 1)[:, None, None]
            steps = spans.sqrt() * torch.randn(len(times), n, self.latent_width(), device=self.device)
            z = steps.cumsum(0)[order.argsort()]
        else:
            z = torch.randn(n, self.latent_width(), device=self.device).expand(len(times), -1, -1)
        return self._from_noise(z, times)[..., :-1].mT.contiguous()

    def fake(self, n: int, extra_times: Tensor | None = None) -> Tensor:
        """At every step of the grid, and then at any extra times."""
        times = self.grid() if extra_times is None else torch.cat([self.grid(), extra_times])
        return self.decode(self.flow_output(n, times).exp(), extra_times)

    def generate(self, n: int) -> Tensor:
        return self.fake(n).permute(2, 0, 1)

    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        if context is None or context.times is None:
            return super().sample(n)
        return self.scaler.inverse(self.fake(n, context.times)[self.window :].permute(2, 0, 1))

    def likelihood_loss(self, log_h: Tensor) -> Tensor:
        """−mean(log N(w_i; w_{i−1}, I) + log det − Σ log h_i), plus the flow's kinetic energy."""
        log_h = log_h.mT  # (T, B, H)
        time_channel = self._from_noise(torch.zeros_like(log_h[:, :1]), self.grid())[..., -1:]  # one for the batch
        rows = torch.cat([log_h, time_channel.expand(-1, log_h.shape[1], 1)], 2)
        probe = torch.randn_like(rows).sign()
        noise, log_det, kinetic = self.generator.to_noise(rows.flatten(0, 1), probe.flatten(0, 1))
        w = noise.view_as(rows)[..., :-1]
        steps = w.diff(dim=0, prepend=torch.zeros_like(w[:1]))
        log_normal = -(steps.square() + math.log(2 * math.pi)).sum(2) / 2
        return -(log_normal - log_h.sum(2)).mean() - log_det.mean() + kinetic.mean()

    def moment_loss(self, fake: Tensor, x: Tensor) -> Tensor:
        fake = fake.permute(2, 0, 1)
        if self.moments == "pooled" or self.gaps:
            fake, x = fake.flatten(), x.flatten()
        return moment_gap(fake, x, correction=1)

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

        def train_discriminator_and_autoencoder(x: Tensor) -> Losses:
            with torch.no_grad():
                fake = self.fake(len(x))
            reconstruction, x_tilde = reconstruct(x)
            on_real, on_fake = self.discriminator(torch.cat([x_tilde, fake], 2)).chunk(2, 2)
            loss = as_real(on_real) + as_fake(on_fake)
            descend(discriminator, loss, only_if=loss > self.discriminator_threshold)
            return {"discriminator": loss, "reconstruction": reconstruction}

        def train_likelihood(x: Tensor) -> Losses:
            with torch.no_grad():
                h = self.encode(x)
            loss = self.likelihood_loss(h.clamp_min(1e-12).log())
            descend(generator, loss)
            return {"likelihood": loss}

        def train_generator(x: Tensor) -> Losses:
            with frozen(self.decoder, self.discriminator):
                fake = self.fake(len(x))
                adversarial = as_real(self.discriminator(fake))
            moments = self.moment_loss(fake, x)
            descend(generator, adversarial + self.moment_weight * moments)
            return {"generator": adversarial, "moments": moments}

        draw = self.batches(train, self.batch_size)
        joint = [
            Update(train_discriminator_and_autoencoder, draw, times=self.discriminator_steps),
            *([Update(train_likelihood, draw, every=self.likelihood_every)] if self.likelihood_every else []),
            Update(train_generator, draw),
        ]
        first, second = self.schedule
        return [
            Phase("autoencoder", first, [Update(train_autoencoder, draw)], [autoencoder]),
            Phase("joint", second, joint, [autoencoder, generator, discriminator], self.monitor, self.average),
        ]
