"""Adversarial objectives: from the discriminator's outputs v to both players' losses, one for each output."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import relu, softplus

type Name = Literal[
    "non_saturating", "minimax", "least_squares", "hinge", "wasserstein", "wasserstein_gp", "relativistic",
    "f_kl", "f_reverse_kl", "f_pearson", "f_hellinger", "f_js",
]  # fmt: skip
type Loss = Callable[[Tensor], Tensor]
LN4 = math.log(4)


@dataclass(frozen=True)
class Objective:
    on_real: Loss  # the discriminator minimises this
    on_fake: Loss  # plus this
    fooling: Loss  # and the generator this, on fakes
    limits: tuple[float, float] | None = None  # the discriminator's loss when it is perfect, and when it guesses
    cross_entropy: bool = False  # v is the logit of being real
    paired: bool = False  # v is a fake's output less that of a real one
    lipschitz: Literal["clip", "penalty"] | None = None

    def is_ahead(self, loss: Tensor, threshold: float) -> Tensor | None:
        """Whether the discriminator may rest. The threshold is a cross-entropy, and stands for the same share of the
        way from a perfect discriminator to one that guesses. Where the loss has no floor, it never rests."""
        if not (self.limits and threshold):
            return None
        perfect, guessing = self.limits
        return loss <= perfect + threshold / LN4 * (guessing - perfect)


def _f_gan(activation: Loss, conjugate: Loss, limits: tuple[float, float] | None = None) -> Objective:
    """Nowozin et al., 2016: the discriminator raises the bound E_real T(v) − E_fake f*(T(v)) on a divergence."""
    return Objective(lambda v: -activation(v), conjugate, lambda v: -conjugate(v), limits)


def _as_real(v: Tensor) -> Tensor:
    return softplus(-v)


def _exp(v: Tensor) -> Tensor:
    """It goes on as its tangent past e¹⁰, where one stray output would overflow the gradient."""
    return v.clamp(max=10).exp() * (1 + relu(v - 10))


OBJECTIVES: dict[Name, Objective] = {
    "non_saturating": Objective(_as_real, softplus, _as_real, (0, LN4), cross_entropy=True),
    "minimax": Objective(_as_real, softplus, lambda v: -softplus(v), (0, LN4), cross_entropy=True),
    "least_squares": Objective(lambda v: (v - 1).square(), torch.square, lambda v: (v - 1).square(), (0, 0.5)),
    "hinge": Objective(lambda v: relu(1 - v), lambda v: relu(1 + v), torch.neg, (0, 2)),
    "wasserstein": Objective(torch.neg, torch.positive, torch.neg, lipschitz="clip"),
    "wasserstein_gp": Objective(torch.neg, torch.positive, torch.neg, lipschitz="penalty"),
    "relativistic": Objective(torch.zeros_like, softplus, _as_real, (0, LN4 / 2), paired=True),
    "f_kl": _f_gan(torch.positive, lambda v: _exp(v - 1)),
    "f_reverse_kl": _f_gan(lambda v: -_exp(v), lambda v: -1 - v),
    "f_pearson": _f_gan(torch.positive, lambda v: v.square() / 4 + v),
    "f_hellinger": _f_gan(lambda v: 1 - _exp(v), lambda v: _exp(-v) - 1, (-2, 0)),
    "f_js": _f_gan(lambda v: LN4 / 2 - softplus(-v), lambda v: softplus(v) - LN4 / 2, (-LN4, 0)),
}
