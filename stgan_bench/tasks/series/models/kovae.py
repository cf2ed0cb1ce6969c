"""KoVAE: Naiman, Erichson, Ren, Mahoney and Azencot, "Generative Modeling of Regular and Irregular Time Series Data via
Koopman VAEs", ICLR 2024.

This follows the authors' code, whose prior reads its own samples; `prior_reads=posterior` is the usual sequential
bound. Departures: the Koopman matrix comes from the normal equations, not from QR; the schedule counts iterations; and
with gaps the losses keep their scale. `gap_encoder=mask` is our cheaper stand-in for the neural CDE.
With gaps, `paper` keeps the weights for regular data, where the code has 0.1 and 0.0005.
"""

from typing import Literal, override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase, Schedule, Update
from stgan_bench.nn.cde import NeuralCDE
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.gaps import observed_mse, spline_filled
from stgan_bench.nn.losses import drawn, kl_to_normal
from stgan_bench.nn.recurrent import GRU, TwoWayGRU
from stgan_bench.tasks.series.models.base import Scaling, SeriesModel
from stgan_bench.tasks.series.models.output_noise import OutputNoise
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class Settings(Schedule, Scaling):
    latent: PositiveInt
    hidden: PositiveInt
    layers: PositiveInt
    gap_encoder: Literal["cde", "mask"]
    prior_reads: Literal["itself", "posterior"]
    kl_weight: NonNegativeFloat
    koopman_weight: NonNegativeFloat
    output_noise: bool
    lr: PositiveFloat


def koopman_loss(z: Tensor) -> Tensor:
    """The error of the best linear map from each latent to the next, over the length of its predictions."""
    now, later = z[:, :-1].flatten(0, 1), z[:, 1:].flatten(0, 1)
    ridge = 1e-4 * torch.eye(z.shape[2], device=z.device)
    predicted = now @ torch.linalg.solve_ex(now.T @ now + ridge, now.T @ later).result
    return F.mse_loss(predicted, later) / predicted.norm()


class KoVAE(SeriesModel):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=True)
        self.settings = s = settings
        self.cde = (
            NeuralCDE(spec.window, spec.features, s.hidden, "rk4") if spec.gaps and s.gap_encoder == "cde" else None
        )
        reader = (s.hidden, s.hidden, 1) if self.cde else (spec.features * (1 + spec.gaps), s.hidden, s.layers)
        self.encoder, self.norm = TwoWayGRU(*reader), nn.BatchNorm1d(2 * s.hidden)
        self.posterior = nn.Linear(2 * s.hidden, 2 * s.latent)
        self.decoder = nn.Sequential(TwoWayGRU(s.latent, s.hidden, s.layers), nn.Linear(2 * s.hidden, spec.features))
        self.dynamics, self.prior = GRU(s.latent, s.hidden, 1), nn.Linear(s.hidden, 2 * s.latent)
        self.noisy = OutputNoise(spec.window, spec.features, s.output_noise)

    def encode(self, x: Tensor) -> tuple[Tensor, ...]:
        if self.cde:
            x = self.cde(spline_filled(x)).permute(2, 0, 1)
        elif self.gaps:
            x = torch.cat([x.nan_to_num(), x.isnan()], 2)
        return self.posterior(self.norm(self.encoder(x).flatten(0, 1))).unflatten(0, x.shape[:2]).chunk(2, 2)

    def from_prior(self, n: int) -> tuple[Tensor, ...]:
        """Latents, (n, T, latent), with their means and log variances."""
        z, h, steps = (
            *(torch.zeros(n, size, device=self.device) for size in (self.settings.latent, self.settings.hidden)),
            [],
        )
        for _ in range(self.window):
            h = torch.gru_cell(z, h, *self.dynamics.all_weights[0])
            mean, log_variance = self.prior(h).chunk(2, 1)
            steps.append((z := drawn(mean, log_variance), mean, log_variance))
        return tuple(torch.stack(part, 1) for part in zip(*steps, strict=True))

    @override
    def generate(self, n: int) -> Tensor:
        return self.noisy(self.squash(self.decoder(self.from_prior(n)[0])))

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, optimizer = self.settings, adam(self, lr=self.settings.lr)

        def fit(x: Tensor) -> Losses:
            mean, log_variance = self.encode(x)
            z = drawn(mean, log_variance)
            if s.prior_reads == "itself":
                imagined, prior_mean, prior_log_variance = self.from_prior(len(x))
            else:
                prior_mean, prior_log_variance = self.prior(self.dynamics(F.pad(z, (0, 0, 1, -1)))[0]).chunk(2, 2)
                imagined = drawn(prior_mean, prior_log_variance)
            decoded = self.squash(self.decoder(z))
            self.noisy.follow(decoded - x)
            reconstruction, koopman = observed_mse(decoded, x) * x[0].numel(), koopman_loss(imagined)
            kl = kl_to_normal(
                (mean - prior_mean) * (-prior_log_variance / 2).exp(), log_variance - prior_log_variance
            ).sum() / len(x)
            descend(optimizer, reconstruction + s.kl_weight * kl + s.koopman_weight * koopman)
            return {"reconstruction": reconstruction, "kl": kl, "koopman": koopman}

        return [s.phase("fit", [Update(fit, self.batches(train, s.batch_size))], optimizer)]
