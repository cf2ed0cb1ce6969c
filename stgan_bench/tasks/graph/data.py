"""A graph's largest component with its edges split."""

from typing import override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import NonNegativeInt
from scipy import sparse
from scipy.sparse import csgraph

from stgan_bench.contracts import Dataset
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.sources.graphs import Network
from stgan_bench.tasks.graph.structure import GraphSpec, adjacency, keys, pairs_from, simple

MAX_NODES, MIN_EDGES = 200_000, 40


class GraphData(Dataset):
    """85% of the edges train, a spanning tree among them; 10% validate and 5% test, with as many non-edges."""

    def __init__(self, source: Network, split: NonNegativeInt) -> None:
        names, labels, self.own = source.names, source.labels, source.own
        pairs = source.pairs if source.weights is None else source.pairs[source.weights != 0]
        self.private = ("weights", "samples", "spec.json") * self.own  # all three are about named nodes
        has = {
            "direction": source.directed,
            "weights": source.weights is not None,
            "times": source.snapshot is not None,
        }
        dropped = ", ".join(name for name in has if has[name])
        self.facts = source.facts | ({"dropped": f"{dropped}: this task's graphs have none"} if dropped else {})
        if not len(pairs):
            raise UserError("The graph has no edges.")
        everything = simple(pairs, len(names))
        component = csgraph.connected_components(adjacency(everything, len(names)))[1]
        kept = component == np.bincount(component).argmax()
        self.all_edges = (np.cumsum(kept) - 1)[everything[kept[everything[:, 0]]]]
        self.labels, nodes, count = None if labels is None else labels[kept], int(kept.sum()), len(self.all_edges)
        self.left_out = len(names) - nodes, len(source.pairs) - count
        training = max(int(0.85 * count), nodes - 1)
        if nodes > MAX_NODES:
            raise UserError(f"The graph has {nodes:,} nodes, past the limit of {MAX_NODES:,}.")
        if count < MIN_EDGES or count - training < 3 or nodes * (nodes - 1) // 2 - count < count - training:
            raise UserError(
                f"The largest component has {nodes:,} nodes and {count:,} edges. To hold edges out, it needs at least "
                f"{MIN_EDGES} edges, three more than a tree has, and some pairs that are not edges."
            )

        random = np.random.default_rng(split)
        rank = random.permutation(count) + 1
        tree = csgraph.minimum_spanning_tree(
            sparse.csr_array((rank, self.all_edges.T.astype(np.int32)), (nodes, nodes))
        )
        order = random.permutation(count)
        shuffled = self.all_edges[order[np.argsort(~np.isin(rank[order], tree.data), kind="stable")]]
        cut = 2 * (count - training) // 3
        train, validation, test = np.split(shuffled, [training, training + cut])
        absent = np.split(_non_edges(self.all_edges, nodes, count - training, random), [cut])
        self.edges = {"train": simple(train, nodes), "validation": validation, "test": test}
        self.non_edges = {"validation": absent[0], "test": absent[1]}
        self.split = {name: len(edges) for name, edges in self.edges.items()}
        self.spec = GraphSpec(names[kept].astype(str).tolist(), training)
        self.origins = {digest(self.all_edges): digest(test)}
        self.values_hash = digest(*self.edges.values(), *absent)

    @override
    def train(self, device: torch.device) -> NDArray:
        return self.edges["train"]

    @override
    def describe(self) -> dict[str, str]:
        nodes, edges = self.left_out
        return self.facts | {
            "nodes": f"{self.spec.nodes:,}" + f"; left out, beyond the largest component: {nodes:,}" * bool(nodes),
            "edges": ", ".join(f"{count:,} {name}" for name, count in self.split.items())
            + f"; left out, as loops, repeats, reversed, of weight 0 or beyond it: {edges:,}" * bool(edges),
        }


def _non_edges(edges: NDArray, nodes: int, count: int, random: np.random.Generator) -> NDArray:
    found = np.empty(0, np.int64)
    while len(found) < count:
        drawn = keys(simple(random.integers(nodes, size=(2 * count, 2)), nodes), nodes)
        found = np.union1d(found, np.setdiff1d(drawn, keys(edges, nodes)))
    return pairs_from(random.permutation(found)[:count], nodes)
