"""A moment loss on the changes from step to step."""

from torch import Tensor

SMALLEST_STEP = 1e-3  # keeps the ratio finite for a constant feature


def step_gap(fake: Tensor, real: Tensor) -> Tensor:
    """The mean over features of |log ratio| of the mean step sizes. Tensors are (B, T, D).

    A discriminator barely sees the steps of a slow feature, and a ratio weighs them as much as a fast one's.
    Where `real` has a gap, `fake` is left out too.
    """
    observed = ~real.diff(dim=1).isnan()

    def size(x: Tensor) -> Tensor:
        return (x.diff(dim=1).abs() * observed).sum((0, 1)) / observed.sum((0, 1)).clamp_min(1) + SMALLEST_STEP

    return (size(fake) / size(real.nan_to_num())).log().abs().mean()
