"""Diffusion-TS's transformer, which writes a clean window as a trend, seasons and a remainder. Tensors
are (B, T, d)."""

import math
from typing import override

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from stgan_bench.nn.fast.products import Linear

HEADS, DEGREE = 4, 3


class Taps(Linear):
    """A zero-padded convolution of three taps along the second axis, as one matrix product."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(3 * inputs, outputs)

    @override
    def forward(self, x: Tensor) -> Tensor:
        padded = F.pad(x, (0, 0, 1, 1))
        return super().forward(torch.cat([padded[:, :-2], x, padded[:, 2:]], 2))


class Attention(nn.Module):
    """After a layer norm whose scale and shift come from the noise level."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.by_level, self.query = Linear(width, 2 * width), Linear(width, width)
        self.key_and_value, self.out = Linear(width, 2 * width), Linear(width, width)

    @override
    def forward(self, h: Tensor, level: Tensor, memory: Tensor | None = None) -> Tensor:
        scale, shift = self.by_level(level)[:, None].chunk(2, 2)
        h = torch.addcmul(shift, F.layer_norm(h, h.shape[2:]), 1 + scale)
        parts = self.query(h), *self.key_and_value(h if memory is None else memory).chunk(2, 2)
        query, key, value = (part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in parts)
        return self.out(F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2))


def _mlp(width: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(width), Linear(width, 4 * width), nn.GELU(), Linear(4 * width, width))


class EncoderBlock(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention, self.mlp = Attention(width), _mlp(width)

    @override
    def forward(self, h: Tensor, level: Tensor) -> Tensor:
        h = h + self.attention(h, level)
        return h + self.mlp(h)


class DecoderBlock(nn.Module):
    powers: Tensor  # (T, 3): the trend's polynomials
    waves: Tensor  # (2, bins, T): cosines and sines, without the constant and Nyquist's

    def __init__(self, window: int, features: int, width: int) -> None:
        super().__init__()
        self.attention, self.cross, self.mlp = Attention(width), Attention(width), _mlp(width)
        self.branches, self.mean = nn.Linear(window, 2 * window), nn.Linear(width, features)
        self.along_width, self.along_degree = Taps(window, DEGREE), Taps(width, features)
        steps, bins = torch.arange(window), torch.arange(1, (window + 1) // 2)
        angles = 2 * math.pi * bins[:, None] * steps / window
        self.register_buffer(
            "powers", ((steps[:, None] + 1) / (window + 1)) ** torch.arange(1, DEGREE + 1), persistent=False
        )
        self.register_buffer("waves", torch.stack([angles.cos(), angles.sin()]), persistent=False)

    def season(self, h: Tensor) -> Tensor:
        """Each channel's ⌊ln bins⌋ strongest frequencies, times T. `h` is (B, d, T)."""
        bins = self.waves.shape[1]
        if not (kept := int(math.log(max(bins, 1)))):
            return torch.zeros_like(h)
        parts = (h @ self.waves.flatten(0, 1).T).unflatten(2, (2, bins))
        strength = parts.detach().square().sum(2, keepdim=True)
        return 2 * (parts * (strength >= strength.topk(kept).values[..., -1:])).flatten(2) @ self.waves.flatten(0, 1)

    @override
    def forward(self, h: Tensor, level: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The state less its mean over time; that mean, and the trend, as features; and the season."""
        h = h + self.attention(h, level)
        h = h + self.cross(h, level, memory)
        for_trend, for_season = self.branches(h.mT).chunk(2, 2)
        trend = self.powers @ self.along_degree(F.gelu(self.along_width(for_trend)).mT)
        h = h + self.mlp(h)
        mean = h.mean(1, keepdim=True)
        return h - mean, self.mean(mean), trend, self.season(for_season).mT


class Transformer(nn.Module):
    def __init__(self, window: int, features: int, width: int, encoder_blocks: int, decoder_blocks: int) -> None:
        super().__init__()
        self.embed, self.remainder = Taps(features, width), Taps(width, features)
        self.positions = nn.Parameter(0.04 * torch.rand(2, window, width) - 0.02)
        self.encoder = nn.ModuleList(EncoderBlock(width) for _ in range(encoder_blocks))
        self.decoder = nn.ModuleList(DecoderBlock(window, features, width) for _ in range(decoder_blocks))
        self.seasons, self.means = nn.Linear(width, features, bias=False), nn.Linear(decoder_blocks, 1, bias=False)

    @override
    def forward(self, x: Tensor, k: Tensor) -> Tensor:
        """A noisy window and its level, (B,), to the clean window."""
        half = self.positions.shape[2] // 2
        angles = k[:, None] * 10_000 ** -torch.linspace(0, 1, half, device=x.device)
        level, embedded = F.silu(torch.cat([angles.sin(), angles.cos()], 1)), self.embed(x)
        memory, h, parts = embedded + self.positions[0], embedded + self.positions[1], []
        for block in self.encoder:
            memory = block(memory, level)
        for block in self.decoder:
            h, *others = block(h, level, memory)
            parts.append(others)
        means, trends, seasons = (torch.stack(each, 3) for each in zip(*parts, strict=True))
        return self.means(means)[..., 0] + trends.sum(3) + self.seasons(seasons.sum(3)) + self.remainder(h)
