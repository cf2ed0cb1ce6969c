"""The three architectures that GT-GAN's paper compares it with. No code was released for them, so they follow the
paper's description, with GT-GAN's own networks and settings. Each trains only the networks that it names.

Our choices: the likelihood alone has splines across gaps, and the adversarial ablation straight lines and the moment
loss. The VAE has an output deviation of 0.05, and trains for the iterations of both phases.
"""

from dataclasses import replace
from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Abilities, Losses, Phase, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Game
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.gaps import interpolated, observed_mse, spline_filled, with_gaps_of
from stgan_bench.tasks.series.models.gtgan import GTGAN
from stgan_bench.tasks.series.models.gtgan.settings import Settings
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows

OUTPUT_DEVIATION = 0.05  # of the VAE's Gaussian likelihood


class FlowOnly(GTGAN):
    """The flow emits the data itself, and is trained by likelihood alone."""

    @override
    def latent_width(self) -> int:
        return self.features

    def filled(self, x: Tensor) -> Tensor:
        return spline_filled(x) if self.gaps else x

    @override
    def fake(self, labels: Tensor, extra_times: Tensor | None = None) -> Tensor:
        return self.flow_output(labels, extra_times).permute(2, 0, 1)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator = adam(self.generator, lr=self.settings.generator_lr, betas=self.settings.betas)

        def train_likelihood(real: Labelled) -> Losses:
            loss = self.likelihood_loss(self.filled(real.x).permute(1, 2, 0), real.label)
            descend(generator, loss)
            return {"likelihood": loss}

        return [self.settings.phase("likelihood", [Update(train_likelihood, self.labelled_batches(train))], generator)]


class NoAutoencoder(FlowOnly):
    """The flow emits the data itself, and is trained against the discriminator."""

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator = adam(self.generator, lr=s.generator_lr, betas=s.betas)
        game = Game(
            s, self.discriminator, adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas), self.labelling
        )

        def train_both(real: Labelled) -> Losses:
            fake = self.fake(real.label)
            x, shown = (
                self.centre(interpolated(with_gaps_of(real.x, part), fake.new_zeros(())) if self.gaps else part)
                for part in (real.x, fake)
            )
            losses = game.train_discriminator(self.judge, x, shown, labels=real.label)
            adversarial = game.generator_loss(self.judge, None, shown, labels=real.label)
            descend(generator, adversarial + self.moment_loss(fake, real.x))
            return losses | {"generator": adversarial}

        return [s.phase("joint", [Update(train_both, self.labelled_batches(train))], generator, game.optimizer)]


class AutoencoderOnly(GTGAN):
    """A VAE with the posterior N(u_i, I), where u is the encoder's output before its sigmoid."""

    can = Abilities()

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        if settings.conditioning != "none":
            raise UserError("Labels reach GT-GAN through its flow, which this ablation lacks.")
        super().__init__(spec, settings)

    @override
    def fake(self, labels: Tensor, extra_times: Tensor | None = None) -> Tensor:
        return self.decode(torch.randn(self.window, self.settings.hidden, len(labels), device=self.device).sigmoid())

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, autoencoder = self.settings, adam(self.encoder, self.decoder, lr=self.settings.autoencoder_lr)

        def train_autoencoder(x: Tensor) -> Losses:
            mean = self.encode(x).logit(1e-6)
            error = observed_mse(self.decode((mean + torch.randn_like(mean)).sigmoid()), x)
            kl = mean.square().sum(1).mean() / 2
            descend(autoencoder, self.features * error / (2 * OUTPUT_DEVIATION**2) + kl)
            return {"squared_error": error, "kl": kl}

        phase = s.phase("autoencoder", [Update(train_autoencoder, self.batches(train, s.batch_size))], autoencoder)
        return [replace(phase, iterations=s.autoencoder_iterations + s.iterations)]
