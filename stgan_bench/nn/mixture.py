"""The next step as a mixture of diagonal Gaussians: the head of the autoregressive models."""

import math

import torch
from torch import Tensor, nn

LOG_SCALES = (-5.0, 2.0)  # without a floor, a feature with few values would drive the likelihood to infinity


class Mixture(nn.Module):
    def __init__(self, hidden: int, features: int, components: int) -> None:
        super().__init__()
        self.features, self.head = features, nn.Linear(hidden, components * (1 + 2 * features))

    def _parts(self, h: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        components = self.head(h).unflatten(-1, (-1, 1 + 2 * self.features))
        logits, mean, scale = components.split([1, self.features, self.features], -1)
        low, high = LOG_SCALES
        return logits[..., 0].log_softmax(-1), mean, low + (high - low) * scale.sigmoid()

    def nll(self, h: Tensor, x: Tensor) -> Tensor:
        """For each feature. A missing one is integrated out."""
        (log_weight, mean, log_scale), x = self._parts(h), x[..., None, :]
        each = ((x.nan_to_num() - mean) * (-log_scale).exp()).square() / 2 + log_scale + math.log(2 * math.pi) / 2
        return -(log_weight - (each * ~x.isnan()).sum(-1)).logsumexp(-1).mean() / self.features

    @torch.no_grad()
    def draw(self, h: Tensor) -> Tensor:
        log_weight, mean, log_scale = self._parts(h)
        chosen = (log_weight - torch.empty_like(log_weight).exponential_().log()).argmax(-1)[..., None, None]
        mean, log_scale = (part.take_along_dim(chosen, -2)[..., 0, :] for part in (mean, log_scale))
        return mean + log_scale.exp() * torch.randn_like(mean)
