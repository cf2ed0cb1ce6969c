"""The three architectures that GT-GAN's paper compares it with. No code was released for them, so they follow the
paper's description, with GT-GAN's own networks and settings. Each trains only the networks that it names.
"""

from typing import override

import torch
from torch import Tensor

from stgan_bench.contracts import Losses, Phase, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.gaps import observed_mse, spline_filled
from stgan_bench.nn.losses import as_fake, as_real
from stgan_bench.tasks.series.models.gtgan import GTGAN
from stgan_bench.tasks.series.windows import Windows

OUTPUT_DEVIATION = 0.05  # of the VAE's Gaussian likelihood


class FlowOnly(GTGAN):
    """The flow emits the data itself, and is trained by likelihood alone."""

    @override
    def latent_width(self) -> int:
        return self.features

    def filled(self, x: Tensor) -> Tensor:
        return (spline_filled(x) if self.gaps else x).permute(1, 2, 0)

    @override
    def fake(self, n: int, extra_times: Tensor | None = None) -> Tensor:
        return self.flow_output(n, extra_times)

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator = adam(self.generator, lr=self.rates[1], betas=self.betas)

        def train_likelihood(x: Tensor) -> Losses:
            loss = self.likelihood_loss(self.filled(x))
            descend(generator, loss)
            return {"likelihood": loss}

        updates = [Update(train_likelihood, self.batches(train, self.batch_size))]
        return [Phase("likelihood", self.schedule[1], updates, [generator], self.monitor, self.average)]


class NoAutoencoder(FlowOnly):
    """The flow emits the data itself, and is trained against the discriminator."""

    @override
    def phases(self, train: Windows) -> list[Phase]:
        generator = adam(self.generator, lr=self.rates[1], betas=self.betas)
        discriminator = adam(self.discriminator, lr=self.rates[2], betas=self.betas)

        def train_both(x: Tensor) -> Losses:
            fake = self.fake(len(x))
            on_real, on_fake = self.judge(torch.cat([self.filled(x), fake.detach()], 2)).chunk(2, 2)
            loss = as_real(on_real) + as_fake(on_fake)
            descend(discriminator, loss, only_if=loss > self.discriminator_threshold)
            adversarial = as_real(self.judge(fake))
            descend(generator, adversarial + self.moment_loss(fake, x))
            return {"discriminator": loss, "generator": adversarial}

        updates = [Update(train_both, self.batches(train, self.batch_size))]
        return [Phase("joint", self.schedule[1], updates, [generator, discriminator], self.monitor, self.average)]


class AutoencoderOnly(GTGAN):
    """A VAE with the posterior N(u_i, I), where u is the encoder's output before its sigmoid."""

    conditions = ()

    @override
    def fake(self, n: int, extra_times: Tensor | None = None) -> Tensor:
        return self.decode(torch.randn(self.window, self.hidden, n, device=self.device).sigmoid())

    @override
    def phases(self, train: Windows) -> list[Phase]:
        autoencoder = adam(self.encoder, self.decoder, lr=self.rates[0])

        def train_autoencoder(x: Tensor) -> Losses:
            mean = self.encode(x).logit(1e-6)
            error = observed_mse(self.decode((mean + torch.randn_like(mean)).sigmoid()), x.permute(1, 2, 0))
            kl = mean.square().sum(1).mean() / 2
            descend(autoencoder, self.features * error / (2 * OUTPUT_DEVIATION**2) + kl)
            return {"squared_error": error, "kl": kl}

        updates = [Update(train_autoencoder, self.batches(train, self.batch_size))]
        return [Phase("autoencoder", sum(self.schedule), updates, [autoencoder], self.monitor, self.average)]
