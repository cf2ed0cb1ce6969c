"""SocialGAN's pooling: P_i = max over the j in i's scene of MLP([embed(p_j − p_i), h_j])."""

from typing import override

from torch import Tensor, nn

from stgan_bench.nn.fast.pairs import PairLayers


def pair_layers(own: Tensor, j: Tensor, offsets: Tensor, on_offset: Tensor, weight: Tensor) -> Tensor:
    return (own[j] + offsets @ on_offset).relu() @ weight.T


class Pooling(nn.Module):
    def __init__(self, embedding: int, hidden: int, width: int, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Linear(2, embedding)
        self.first, self.second = nn.Linear(embedding + hidden, width), nn.Linear(width, outputs)

    @override
    def forward(self, h: Tensor, pairs: Tensor, offsets: Tensor) -> Tensor:
        """h is (P, hidden), and the offsets p_j − p_i are (Q, 2)."""
        # The first layer is linear in h_j and in the offset, so h_j's share is taken once for each pedestrian.
        on_embedding, on_h = self.first.weight.split([self.embed.out_features, h.shape[1]], 1)
        own = nn.functional.linear(h, on_h, self.first.bias + on_embedding @ self.embed.bias)
        on_offset = self.embed.weight.T @ on_embedding.T
        scores = PairLayers.apply(pair_layers, own, pairs[1], offsets, on_offset, self.second.weight) + self.second.bias
        # Starting the maximum from zero is the last ReLU.
        pooled = scores.new_zeros(len(h), scores.shape[1])
        return pooled.scatter_reduce(0, pairs[0, :, None].expand_as(scores), scores, "amax")
