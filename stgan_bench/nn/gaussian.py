"""Gaussians over flattened windows, (B, T·D), fitted in closed form."""

from collections.abc import Iterable
from typing import override

import torch
from torch import Tensor, nn

from stgan_bench.errors import UserError
from stgan_bench.nn.fast.products import product

MAX_SIZE = 10_000  # the covariance takes size² memory and size³ time


class Gaussian(nn.Module):
    """Its covariance is full, or falls into so many independent blocks of equal size."""

    mean: Tensor
    axes: Tensor  # the covariance's eigenvectors, as columns
    deviations: Tensor  # along those axes

    def __init__(self, size: int, *blocks: int) -> None:
        super().__init__()
        self.block = size // torch.Size(blocks).numel()
        if self.block > MAX_SIZE:
            raise UserError(
                f"This model fits a covariance to whole windows, and takes at most {MAX_SIZE:,} values in one. "
                f"These hold {size:,}: lower data.window, keep fewer features, or use model=flow."
            )
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("axes", torch.zeros(*blocks, self.block, self.block))
        self.register_buffer("deviations", torch.zeros(size))

    def _blocks(self, rows: Tensor) -> Tensor:
        return rows

    def fit(self, chunks: Iterable[Tensor]) -> None:
        count, total, products = 0, self.mean.double().zero_(), self.axes.double().zero_()
        for chunk in chunks:
            blocks = self._blocks(chunk.double())
            count += len(chunk)
            total += chunk.double().sum(0)
            products += blocks.mT @ blocks
        self.mean.copy_(total / count)
        centre = self._blocks(total[None] / count)
        variances, axes = torch.linalg.eigh(products.div_(count).sub_(centre.mT @ centre))
        # An eigenvector's sign is the library's whim, and would give each CPU other noise along that axis.
        self.axes.copy_(axes.where(torch.linspace(1, 2, self.block).to(axes).square()[None] @ axes >= 0, -axes))
        self.deviations.copy_(variances.clamp_min(0).sqrt().flatten())

    def coordinates(self, rows: Tensor) -> Tensor:
        return product(rows, self.axes)

    def rows(self, coordinates: Tensor) -> Tensor:
        return product(coordinates, self.axes.T)

    def along_axes(self, rows: Tensor, gains: Tensor) -> Tensor:
        """Each row stretched along the axes. Its entries keep their places, unlike its coordinates'."""
        return self.rows(self.coordinates(rows) * gains)

    def colour(self, noise: Tensor) -> Tensor:
        """Standard normal rows to rows of this Gaussian."""
        return self.mean + self.along_axes(noise, self.deviations)


class CosineGaussian(Gaussian):
    """A covariance between the features at each frequency of a cosine transform, and none between frequencies.

    A stationary series is nearly so, and it takes T·D² numbers in place of (T·D)².
    """

    waves: Tensor  # (T, T), orthonormal

    def __init__(self, window: int, features: int) -> None:
        super().__init__(window * features, window)
        steps = torch.arange(window, dtype=torch.float64)
        waves = (torch.pi / window * steps[:, None] * (steps + 0.5)).cos()
        self.register_buffer("waves", (waves / waves.norm(dim=1, keepdim=True)).float(), persistent=False)

    @override
    def _blocks(self, rows: Tensor) -> Tensor:
        """(T, B, D)."""
        steps = rows.view(len(rows), -1, self.block).transpose(0, 1)
        return product(self.waves.to(rows), steps.flatten(1)).view(steps.shape)

    @override
    def coordinates(self, rows: Tensor) -> Tensor:
        return (self._blocks(rows) @ self.axes).transpose(0, 1).flatten(1)

    @override
    def rows(self, coordinates: Tensor) -> Tensor:
        blocks = coordinates.view(len(coordinates), -1, self.block).transpose(0, 1) @ self.axes.mT
        return product(self.waves.T, blocks.flatten(1)).view(blocks.shape).transpose(0, 1).flatten(1)
