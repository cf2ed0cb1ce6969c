"""GT-GAN: Jeon, Kim, Song, Cho and Park, "GT-GAN: General Purpose Time Series Synthesis with Generative Adversarial
Networks", NeurIPS 2022.

This follows the authors' code where it differs from the paper: one noise vector repeated over time (`noise=wiener` is
the paper's path), a logit at every step, reconstructions as the discriminator's real input (`joint_autoencoder=false`
shows it the data), and a moment loss. Departures from that code: time runs forwards, and `paper` solves the flow in six
RK4 steps where the code is adaptive. On the authors' trained Energy weights, six steps miss the exact flow by 0.017,
and 24 are needed; our model learns under the solver that it samples with.
With gaps, `paper` keeps the schedules for regular data, where the code has others.
"""

import math
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.adversary import Game
from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaps import interpolated, observed_mse, with_gaps_of
from stgan_bench.nn.losses import moment_gap
from stgan_bench.tasks.series.models.gtgan.networks import Networks
from stgan_bench.tasks.series.windows import Labelled, Windows


class GTGAN(Networks):
    def likelihood_loss(self, y: Tensor, labels: Tensor) -> Tensor:
        """−mean(log N(w_i; w_{i−1}, I) + log det) of the flow's outputs, plus its kinetic energy.

        The latents' own likelihood differs by Σ log h_i, which does not depend on the flow.
        """
        y = y.mT  # (T, B, H)
        few = len(labels) if self.labelling.classes else 1  # without labels, one serves the batch
        time_channel = self.from_noise(torch.zeros_like(y[:, :few]), self.grid(), labels[:few])[..., -1:]
        rows = torch.cat([y, time_channel.expand(-1, y.shape[1], 1)], 2)
        probe = torch.randn_like(rows).sign()
        noise, log_det, kinetic = self.generator.to_noise(
            rows.flatten(0, 1), probe.flatten(0, 1), labels.repeat(len(y))
        )
        w = noise.view_as(rows)[..., :-1]
        steps = w.diff(dim=0, prepend=torch.zeros_like(w[:1]))
        log_normal = -(steps.square() + math.log(2 * math.pi)).sum(2) / 2
        return -log_normal.mean() - log_det.mean() + kinetic.mean()

    def moment_loss(self, fake: Tensor, x: Tensor) -> Tensor:
        # The released code has no moments by step for data with gaps.
        over = {"per_step": 2 if self.gaps else 0, "per_feature": 1, "pooled": 2}[self.settings.moments]
        return self.settings.moment_weight * moment_gap(fake.flatten(0, over), x.flatten(0, over), correction=1)

    @override
    def shown(self, x: Tensor, real: Labelled) -> Tensor:
        """With straight lines across the real batch's gaps, unless it is set against reconstructions,
        which are whole."""
        crossed = self.gaps and not self.settings.joint_autoencoder
        return self.centre(interpolated(with_gaps_of(real.x, x), x.new_zeros(())) if crossed else x)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        autoencoder = adam(self.encoder, self.decoder, lr=s.autoencoder_lr)
        generator = adam(self.generator, lr=s.generator_lr, betas=s.betas)
        if s.decoder_lr:
            generator.add_param_group({"params": self.decoder.parameters(), "lr": s.decoder_lr})
        game = Game(
            s, self.discriminator, adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas), self.labelling
        )

        def reconstruct(x: Tensor) -> tuple[Losses, Tensor]:
            """One autoencoder step. Returns its loss, and the reconstruction from before the step."""
            x_tilde = self.decode(self.encode(x))
            loss = 10 * observed_mse(x_tilde, x).sqrt()
            descend(autoencoder, loss)
            return {"reconstruction": loss}, x_tilde.detach()

        def train_autoencoder(real: Labelled) -> Losses:
            return reconstruct(real.x)[0]

        def train_discriminator(real: Labelled) -> Losses:
            with torch.no_grad():
                fake = self.shown(self.fake(real.label), real)
            losses, x = reconstruct(real.x) if s.joint_autoencoder else ({}, real.x)
            return {**game.train_discriminator(self.judge, self.shown(x, real), fake, labels=real.label), **losses}

        def train_likelihood(real: Labelled) -> Losses:
            with torch.no_grad():
                h = self.encode(real.x)
            loss = self.likelihood_loss(self.from_latent(h), real.label)
            descend(generator, s.likelihood_weight * loss)
            return {"likelihood": loss}

        def train_generator(real: Labelled) -> Losses:
            with frozen(*[] if s.decoder_lr else [self.decoder]):
                fake = self.fake(real.label)
            x = self.centre(interpolated(real.x, fake.new_zeros(()))) if self.gaps else self.centre(real.x)
            adversarial = game.generator_loss(self.judge, x, self.shown(fake, real), labels=real.label)
            moments = self.moment_loss(fake, real.x)
            descend(generator, adversarial + moments)
            return {"generator": adversarial, "moments": moments}

        draw = self.labelled_batches(train)
        joint = [
            Update(train_discriminator, draw, times=s.discriminator_steps),
            *([Update(train_likelihood, draw, every=s.likelihood_every)] if s.likelihood_every else []),
            Update(train_generator, draw),
        ]
        return [
            Phase(
                "autoencoder",
                s.autoencoder_iterations,
                [Update(train_autoencoder, draw)],
                [autoencoder],
                average=s.average,
            ),
            s.phase("joint", joint, autoencoder, generator, game.optimizer),
        ]
