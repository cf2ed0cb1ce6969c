import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Metric, Monitor, Phase, Scores, Trial, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.tasks.series.models.base import SeriesModel
from stgan_bench.tasks.series.windows import SeriesSpec, Windows


class VAE(SeriesModel):
    """A variational autoencoder of the flattened window."""

    def __init__(self, spec: SeriesSpec, latent: PositiveInt, lr: PositiveFloat, iterations: PositiveInt) -> None:
        super().__init__(spec, scaling="quantile_normal")
        self.latent, self.lr, self.iterations = latent, lr, iterations
        size = spec.window * spec.features
        self.encoder = nn.Sequential(nn.Flatten(), nn.Linear(size, 128), nn.SiLU(), nn.Linear(128, 2 * latent))
        self.decoder = nn.Sequential(nn.Linear(latent, 128), nn.SiLU(), nn.Linear(128, size))

    def generate(self, n: int) -> Tensor:
        return self.decoder(torch.randn(n, self.latent, device=self.device)).view(n, self.window, self.features)

    def phases(self, train: Windows) -> list[Phase]:
        optimizer = adam(self, lr=self.lr)

        def step(x: Tensor) -> Losses:
            mean, log_variance = self.encoder(x).chunk(2, 1)
            z = mean + (log_variance / 2).exp() * torch.randn_like(mean)
            error = (self.decoder(z) - x.flatten(1)).square().sum(1).mean()
            kl = (mean.square() + log_variance.exp() - log_variance - 1).sum(1).mean() / 2
            descend(optimizer, 10 * error + kl)
            return {"error": error, "kl": kl}

        updates = [Update(step, self.batches(train, 64))]
        return [Phase("fit", self.iterations, updates, [optimizer], Monitor(every=500))]


def _range_ratio(trial: Trial) -> Scores:
    real, fake = trial.data.windows(trial.split), trial.samples
    return {"range_ratio": ((fake.max(1) - fake.min(1)).mean(0) / (real.max(1) - real.min(1)).mean(0)).mean()}


RANGE_RATIO = Metric("range_ratio", _range_ratio, None, "A window's range, over real data's.", real="train")
