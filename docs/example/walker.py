import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Model, Phase, Schedule, Update
from stgan_bench.nn.descent import adam, descend
from stgan_bench.tasks.trajectories.scenes import Batch, Crowd, CrowdSpec


class Settings(Schedule):
    width: PositiveInt
    noise: PositiveInt
    lr: PositiveFloat


class Walker(Model):
    """An MLP that turns a pedestrian's steps, the mean step of their scene and noise into changes of velocity."""

    def __init__(self, spec: CrowdSpec, settings: Settings) -> None:
        super().__init__()
        self.settings, inputs = settings, 2 * spec.observed + settings.noise
        self.network = nn.Sequential(
            nn.Linear(inputs, settings.width), nn.SiLU(), nn.Linear(settings.width, 2 * spec.predicted)
        )

    def sample(self, n: int, context: Batch) -> Tensor:
        steps = context.past.diff(dim=1)  # (P, observed − 1, 2)
        totals = steps.new_zeros(len(context.sizes), 2).index_add(0, context.scene, steps[:, -1])
        seen = torch.cat([steps.flatten(1), (totals / context.sizes[:, None])[context.scene]], 1)
        noise = torch.randn(n, len(seen), self.settings.noise, device=self.device)
        changes = self.network(torch.cat([seen.expand(n, -1, -1), noise], 2)).unflatten(2, (-1, 2))
        return context.past[:, -1:] + (steps[:, -1:] + changes / 4).cumsum(2)  # (n, P, predicted, 2)

    def phases(self, train: Crowd) -> list[Phase]:
        optimizer = adam(self, lr=self.settings.lr)

        def step(batch: Batch) -> Losses:
            best = (self.sample(5, batch) - batch.future).norm(dim=3).mean(2).amin(0)  # (P,)
            loss = (best * batch.present).sum() / batch.present.sum()  # a GPU's batches are padded
            descend(optimizer, loss)
            return {"error": loss}

        return [self.settings.phase("fit", [Update(step, lambda: train.draw(self.settings.batch_size))], optimizer)]
