"""A Gaussian with a full covariance, fitted in closed form."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from stgan_bench.errors import UserError
from stgan_bench.nn.fast.products import product

MAX_SIZE = 10_000  # the covariance takes size² memory and size³ time


class Gaussian(nn.Module):
    mean: Tensor
    axes: Tensor  # the covariance's eigenvectors, as columns
    deviations: Tensor  # along those axes

    def __init__(self, size: int) -> None:
        super().__init__()
        if size > MAX_SIZE:
            raise UserError(
                f"This model fits a covariance to whole windows, and takes at most {MAX_SIZE:,} values in one. "
                f"These hold {size:,}: lower data.window, or keep fewer features."
            )
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("axes", torch.zeros(size, size))
        self.register_buffer("deviations", torch.zeros(size))

    def fit(self, chunks: Iterable[Tensor]) -> None:
        """From chunks of rows, each (n, size)."""
        count, total, products = 0, self.mean.double().zero_(), self.axes.double().zero_()
        for chunk in chunks:
            rows = chunk.double()
            count += len(rows)
            total += rows.sum(0)
            products.addmm_(rows.T, rows)
        mean = total / count
        variances, axes = torch.linalg.eigh(products.div_(count).addr_(mean, mean, alpha=-1))
        self.mean.copy_(mean)
        # An eigenvector's sign is the library's whim, and would give each CPU other noise along that axis.
        self.axes.copy_(axes.where(torch.linspace(1, 2, len(axes)).to(axes).square() @ axes >= 0, -axes))
        self.deviations.copy_(variances.clamp_min(0).sqrt())

    def along_axes(self, rows: Tensor, gains: Tensor) -> Tensor:
        """Each row stretched along the axes. Its entries keep their places, unlike its coordinates'."""
        return product(product(rows, self.axes) * gains, self.axes.T)

    def colour(self, noise: Tensor) -> Tensor:
        """Standard normal rows to rows of this Gaussian."""
        return self.mean + self.along_axes(noise, self.deviations)
