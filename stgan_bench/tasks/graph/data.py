"""A graph's largest component with its edges split: the published graphs, a simulated one, and users' own."""

from pathlib import Path
from typing import Annotated, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt
from scipy import sparse
from scipy.sparse import csgraph

from stgan_bench.contracts import Dataset
from stgan_bench.errors import UserError
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.io.edges import END_NAMES, numbered_nodes
from stgan_bench.tasks.graph.structure import GraphSpec, adjacency, keys, pairs_from, simple

MAX_NODES, MIN_EDGES = 200_000, 40


class GraphData(Dataset):
    """85% of the edges train, a spanning tree among them; 10% validate and 5% test, with as many non-edges."""

    def __init__(self, pairs: NDArray, names: NDArray, labels: NDArray | None, split: int) -> None:
        everything = simple(pairs, len(names))
        component = csgraph.connected_components(adjacency(everything, len(names)))[1]
        kept = component == np.bincount(component).argmax()
        self.all_edges = (np.cumsum(kept) - 1)[everything[kept[everything[:, 0]]]]
        self.labels, nodes, count = None if labels is None else labels[kept], int(kept.sum()), len(self.all_edges)
        self.left_out = len(names) - nodes, len(pairs) - count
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
        self.values_hash = digest(*self.edges.values(), *absent)

    @override
    def train(self, device: torch.device) -> NDArray:
        return self.edges["train"]

    @override
    def describe(self) -> dict[str, str]:
        nodes, edges = self.left_out
        return {
            "nodes": f"{self.spec.nodes:,}" + f"; left out, beyond the largest component: {nodes:,}" * bool(nodes),
            "edges": ", ".join(f"{count:,} {name}" for name, count in self.split.items())
            + f"; left out, as loops, repeats, reversed or beyond it: {edges:,}" * bool(edges),
        }


def _non_edges(edges: NDArray, nodes: int, count: int, random: np.random.Generator) -> NDArray:
    found = np.empty(0, np.int64)
    while len(found) < count:
        drawn = keys(simple(random.integers(nodes, size=(2 * count, 2)), nodes), nodes)
        found = np.union1d(found, np.setdiff1d(drawn, keys(edges, nodes)))
    return pairs_from(random.permutation(found)[:count], nodes)


class PublishedGraph(GraphData):
    def __init__(self, file: PublicFile, split: NonNegativeInt) -> None:
        with np.load(file.fetch()) as archive:
            rows = np.repeat(np.arange(archive["adj_shape"][0]), np.diff(archive["adj_indptr"]))
            labels = archive["labels"]
            super().__init__(np.column_stack([rows, archive["adj_indices"]]), np.arange(len(labels)), labels, split)


class ToyGraph(GraphData):
    """Communities of nodes with uneven degrees: nine edges in ten stay inside one."""

    def __init__(
        self, nodes: Annotated[int, Field(ge=30)], communities: PositiveInt, seed: NonNegativeInt, split: NonNegativeInt
    ) -> None:
        random, size = np.random.default_rng(seed), max(nodes // communities, 2)
        first = random.integers(nodes, size=5 * nodes)
        community = np.where(random.random(len(first)) < 0.9, first, random.permutation(first)) // size
        second = (community * size + (size * random.random(len(first)) ** 2).astype(int)) % nodes
        super().__init__(np.column_stack([first, second]), np.arange(nodes), np.arange(nodes) // size, split)


class OwnGraph(GraphData):
    """An edge list. Direction, weights and any further columns are ignored."""

    own = True

    def __init__(self, path: Path, columns: Names, split: NonNegativeInt, dialect: Dialect) -> None:
        from stgan_bench.io.table import Table

        table = Table(path, dialect, known=[name for names in END_NAMES.values() for name in names])
        by_position = table.columns[:2] if not table.has_header or len(table.columns) == 2 else []
        self.ends = table.roles(END_NAMES, columns or by_position)
        names, pairs = numbered_nodes(table, table.read(self.ends), self.ends)
        super().__init__(pairs, names, None, split)

    @override
    def describe(self) -> dict[str, str]:
        return {"columns": " and ".join(self.ends), **super().describe()}
