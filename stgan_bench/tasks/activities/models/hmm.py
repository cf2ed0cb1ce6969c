"""An input-output hidden Markov model (Bengio and Frasconi, 1995), in log probabilities.

`moves` is (B, T, K, K): of going from each state to each at step t, where at step 0 every row gives the first state.
`emissions` is (B, T, K), and `present` is (B, T).
"""

import torch
from torch import Tensor


def log_likelihood(moves: Tensor, emissions: Tensor, present: Tensor) -> Tensor:
    """(B,), by the forward algorithm. Its gradient by the emissions is each state's posterior."""
    stay = torch.eye(moves.shape[2], device=moves.device).sub(1).mul(1e4).to(moves.dtype)
    steps = (moves + emissions[:, :, None]).where(present[..., None, None], stay)
    # The product of the steps' matrices is associative, so it takes log T rounds and not T.
    while steps.shape[1] > 1:
        even = steps.shape[1] // 2 * 2
        pairs = (steps[:, 0:even:2, :, :, None] + steps[:, 1:even:2, None]).logsumexp(3)
        steps = torch.cat([pairs, steps[:, even:]], 1)
    return steps[:, 0, 0].logsumexp(1)


@torch.enable_grad()
def posteriors(moves: Tensor, emissions: Tensor, present: Tensor) -> Tensor:
    """(B, T, K)."""
    emissions = emissions.detach().requires_grad_()
    return torch.autograd.grad(log_likelihood(moves.detach(), emissions, present).sum(), emissions)[0]
