"""Context-FID, in Diffusion-TS's form: the Fréchet distance between embeddings by TS2Vec (Yue et al., 2022)."""

from typing import override

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from stgan_bench import events
from stgan_bench.contracts import Scores
from stgan_bench.nn.descent import descend
from stgan_bench.tasks.series.data import SeriesTrial
from stgan_bench.tasks.series.metrics.judges import judged

WIDTH, BLOCKS, OUTPUT, BATCH, REPEATS = 64, 10, 320, 8, 5


class Dilated(nn.Module):
    """A same-length convolution of three taps on (B, T, C). Taps that fall outside the window cost nothing."""

    def __init__(self, inputs: int, outputs: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.centre, self.sides, self.bias = (
            nn.Parameter((2 * torch.rand(shape) - 1) / (3 * inputs) ** 0.5)
            for shape in ((outputs, inputs), (2, outputs, inputs), (outputs,))
        )

    @override
    def forward(self, x: Tensor) -> Tensor:
        y, gap = F.linear(x, self.centre, self.bias), self.dilation
        if gap >= x.shape[1]:
            return y
        before, after = F.linear(x[:, :-gap], self.sides[0]), F.linear(x[:, gap:], self.sides[1])
        return y + F.pad(before, (0, 0, gap, 0)) + F.pad(after, (0, 0, 0, gap))


class Encoder(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.project, self.widen = nn.Linear(features, WIDTH), nn.Linear(WIDTH, OUTPUT)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.GELU(), Dilated(WIDTH, size, 2**depth), nn.GELU(), Dilated(size, size, 2**depth))
            for depth, size in enumerate([WIDTH] * BLOCKS + [OUTPUT])
        )

    @override
    def forward(self, x: Tensor) -> Tensor:
        h = self.project(x)
        if self.training:
            h = h * (torch.rand_like(h[..., :1]) < 0.5)  # half of the steps are masked
        for block in self.blocks[:-1]:
            h = h + block(h)
        return F.dropout(self.widen(h) + self.blocks[-1](h), 0.1, self.training)


def _contrast(a: Tensor, b: Tensor) -> Tensor:
    """(groups, n, C) twice: within a group, each vector must pick its twin out of the 2n − 1 others."""
    both, n = torch.cat([a, b], 1), a.shape[1]
    similarity = (both @ both.mT).masked_fill(torch.eye(2 * n, dtype=torch.bool, device=a.device), -torch.inf)
    chances = similarity.log_softmax(2)
    return -(chances.diagonal(n, 1, 2).mean() + chances.diagonal(-n, 1, 2).mean()) / 2


def _hierarchical_loss(a: Tensor, b: Tensor) -> Tensor:
    """Contrast across windows and across time, at every halving of the time axis."""
    levels = []
    while True:
        levels.append((_contrast(a.transpose(0, 1), b.transpose(0, 1)) + _contrast(a, b)) / 2)
        if a.shape[1] == 1:
            return torch.stack(levels).mean()
        a, b = (F.max_pool1d(view.mT, 2).mT for view in (a, b))


def _train(real: Tensor) -> nn.Module:
    encoder, steps = Encoder(real.shape[2]).to(real.device), real.shape[1]
    averaged = torch.optim.swa_utils.AveragedModel(encoder, multi_avg_fn=torch.optim.swa_utils.get_swa_multi_avg_fn())
    optimizer = torch.optim.AdamW(encoder.parameters(), 1e-3, fused=True)
    random = np.random.default_rng(int(torch.randint(2**31, ())))
    for _ in range(200 if real.numel() <= 100_000 else 600):
        # Two crops, [first, end) and [start, last), whose embeddings must agree on [start, end).
        overlap = int(random.integers(2, steps + 1))
        start = int(random.integers(steps - overlap + 1))
        end, first = start + overlap, int(random.integers(start + 1))
        last = int(random.integers(end, steps + 1))
        times = random.integers(-first, steps - last + 1, (BATCH, 1)) + np.arange(first, last)
        chosen = random.choice(len(real), (BATCH, 1), replace=len(real) < BATCH)
        x = real[torch.as_tensor(chosen), torch.as_tensor(times)]
        a, b = encoder(x[:, : end - first])[:, -overlap:], encoder(x[:, start - first :])[:, :overlap]
        descend(optimizer, _hierarchical_loss(a, b))
        averaged.update_parameters(encoder)
    return averaged.eval()


def frechet(a: NDArray, b: NDArray) -> float:
    """‖μ_a − μ_b‖² + tr(Σ_a + Σ_b − 2 (Σ_a Σ_b)^½)."""
    one, other = np.cov(a, rowvar=False), np.cov(b, rowvar=False)
    root_trace = np.sqrt(np.linalg.eigvals(one @ other).real.clip(0)).sum()
    return float(np.square(a.mean(0) - b.mean(0)).sum() + np.trace(one + other) - 2 * root_trace)


def context_fid(trial: SeriesTrial) -> Scores:
    sets = [judged(trial, x) for x in (trial.data.windows("train"), trial.samples)]
    scores = []
    for _ in events.counted("context_fid", REPEATS):
        encoder = _train(sets[0])
        with torch.no_grad():
            embedded = [torch.cat([encoder(part).amax(1) for part in x.split(128)]) for x in sets]
        scores.append(frechet(*(x.double().cpu().numpy() for x in embedded)))
    return {"context_fid": float(np.mean(scores))}
