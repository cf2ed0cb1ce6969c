"""BLEU-2 (Papineni et al., 2002) between short sequences of the same length."""

import torch
from torch import Tensor


def _matched(equal: Tensor, repeated: Tensor) -> Tensor:
    """How many grams are in the truth, each counted at most as often as it is there."""
    return (repeated.tril().sum(-1) <= equal.sum(-1)).logical_and(equal.any(-1)).sum(-1)


def bleu(guess: Tensor, truth: Tensor, present: Tensor) -> Tensor:
    """(..., T) to (...): the geometric mean of the precisions of places and of pairs, with one added to the pairs'."""
    both = present[..., :, None] & present[..., None, :]
    words = [(guess[..., :, None] == other[..., None, :]) & both for other in (truth, guess)]
    pairs = [same[..., :-1, :-1] & same[..., 1:, 1:] for same in words]
    length = present.sum(-1).to(torch.float32)
    return (_matched(*words) / length * (_matched(*pairs) + 1) / length).sqrt()
