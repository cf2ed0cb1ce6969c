"""The noise of a variational autoencoder's Gaussian decoder, which the published samplers leave out."""

from typing import override

import torch
from torch import Tensor, nn

MEMORY = 0.98


class OutputNoise(nn.Module):
    """It follows the squared error of the reconstructions, for each step and feature."""

    variance: Tensor

    def __init__(self, window: int, features: int, used: bool) -> None:
        super().__init__()
        self.used = used
        self.register_buffer("variance", torch.zeros(window, features))

    def follow(self, errors: Tensor) -> None:
        latest = errors.detach().square().nanmean(0)
        self.variance.lerp_(latest.where(~latest.isnan(), self.variance), 1 - MEMORY)

    @override
    def forward(self, means: Tensor) -> Tensor:
        return means + self.variance.sqrt() * torch.randn_like(means) if self.used else means
