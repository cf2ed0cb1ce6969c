"""Layers on a dense graph of N nodes. Tensors are (N, ..., channels), so that one product spreads them over it."""

from collections.abc import Callable
from typing import override

import torch
from torch import Tensor, nn


def normalised(adjacency: Tensor) -> Tensor:
    """D^−½ A D^−½."""
    scale = adjacency.sum(1).clamp_min(1e-9).rsqrt()
    return scale[:, None] * adjacency * scale


def chebyshev(adjacency: Tensor, normalise: bool = True) -> Tensor:
    """(3, N, N): I, L̃ and 2L̃² − I, for the Laplacian L scaled into [−1, 1]."""
    eye = torch.eye(len(adjacency))
    laplacian = eye - normalised(adjacency) if normalise else adjacency.sum(1).diag() - adjacency
    scaled = 2 * laplacian / torch.linalg.eigvalsh(laplacian)[-1].clamp_min(1e-9) - eye
    return torch.stack([eye, scaled, 2 * scaled @ scaled - eye])


def spread(supports: Tensor, x: Tensor) -> list[Tensor]:
    """Each of (K, N, N) times x."""
    return list((supports.flatten(0, 1) @ x.flatten(1)).view(len(supports), *x.shape))


def learnt_supports(embeddings: Tensor, count: int) -> Tensor:
    """Those after the identity: Â = softmax(ReLU(EEᵀ)), and 2Â² − I."""
    learnt = (embeddings @ embeddings.T).relu().softmax(1)
    return (
        learnt[None] if count == 2 else torch.stack([learnt, 2 * learnt @ learnt - torch.eye(len(learnt)).to(learnt)])
    )


class Pool(nn.Module):
    """A linear map for each node, mixed from a pool by the node's embedding."""

    def __init__(self, embedding: int, inputs: int, outputs: int, bias: float = 0.0) -> None:
        super().__init__()
        self.weights = nn.Parameter(
            torch.randn(embedding, inputs, outputs) * (2 / (inputs + outputs) / embedding) ** 0.5
        )
        self.biases = nn.Parameter(torch.full((embedding, outputs), bias / embedding))

    @override
    def forward(self, embeddings: Tensor) -> Callable[[Tensor], Tensor]:
        """The map on (N, B, inputs). Its weights are mixed once, for all steps."""
        weights, biases = torch.tensordot(embeddings, self.weights, 1), (embeddings @ self.biases)[:, None]
        return lambda x: torch.baddbmm(biases, x, weights)


type Convolution = Callable[[Tensor], Tensor]


def gru_step(gates: Convolution, candidate: Convolution, x: Tensor, h: Tensor) -> Tensor:
    reset, update = gates(torch.cat([x, h], -1)).sigmoid().chunk(2, -1)
    return candidate(torch.cat([x, reset * h], -1)).tanh().lerp(h, update)


class AdaptiveGRU(nn.Module):
    """AGCRN's cell: a GRU whose maps are graph convolutions, with weights of each node's own."""

    def __init__(self, embedding: int, supports: int, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gates = Pool(embedding, supports * (inputs + hidden), 2 * hidden, bias=1.0)
        self.candidate = Pool(embedding, supports * (inputs + hidden), hidden)

    @override
    def forward(self, embeddings: Tensor, supports: Tensor) -> Callable[[Tensor, Tensor], Tensor]:
        """The step from an input and a state to the next state."""

        def convolution(linear: Convolution) -> Convolution:
            return lambda x: linear(torch.cat([x, *spread(supports, x)], -1))

        gates, candidate = convolution(self.gates(embeddings)), convolution(self.candidate(embeddings))
        return lambda x, h: gru_step(gates, candidate, x, h)
