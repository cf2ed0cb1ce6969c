"""The noise that GT-GAN's flow starts from, as a path in continuous time."""

from typing import Literal

import torch
from torch import Tensor

type Noise = Literal["repeated", "wiener"]


def noise_path(kind: Noise, times: Tensor, window: int, n: int, width: int, step_noise: int) -> Tensor:
    """(times, n, width). The last `step_noise` channels are drawn anew at each step, with straight lines between."""
    if kind == "wiener":
        ordered, order = times.sort(stable=True)
        spans = ordered.diff(prepend=ordered[:1] - 1)[:, None, None]
        steps = spans.sqrt() * torch.randn(len(times), n, width - step_noise, device=times.device)
        lasting = steps.cumsum(0)[order.argsort()]
    else:
        lasting = torch.randn(n, width - step_noise, device=times.device).expand(len(times), -1, -1)
    draws = torch.randn(window, n, step_noise, device=times.device)
    before, after = draws[times.floor().long()], draws[times.ceil().long()]
    return torch.cat([lasting, before.lerp(after, times.frac()[:, None, None])], 2)
