"""Degree distributions, statistics against overlap, and the graphs drawn."""

from collections.abc import Iterator

import numpy as np
from matplotlib.collections import LineCollection
from numpy.typing import NDArray
from scipy.sparse import csgraph

from stgan_bench.contracts import Plot
from stgan_bench.io.figures import GENERATED, INK, REAL, grid, legend, log_scale
from stgan_bench.tasks.graph.data import GraphData
from stgan_bench.tasks.graph.metrics import GraphSamples, graphs_of, overlap
from stgan_bench.tasks.graph.statistics import cycle_statistics, degree_statistics
from stgan_bench.tasks.graph.structure import adjacency, rewired

NODES_DRAWN = 300


def plots(data: GraphData, samples: GraphSamples) -> Iterator[Plot]:
    real, graphs, nodes = data.edges["train"], graphs_of(samples), data.spec.nodes
    figure, [panel] = grid(1, columns=1, height=3.2)
    for edges, colour in (*((edges, GENERATED) for edges in graphs), (real, REAL)):
        at_least = np.bincount(np.bincount(edges.ravel()))[::-1].cumsum()[::-1] / nodes
        panel.plot(np.arange(1, len(at_least)), at_least[1:], color=colour)
    for axis in (panel.xaxis, panel.yaxis):
        log_scale(axis)
    panel.set(xlabel="degree", ylabel="share of nodes with at least that")
    legend(figure, training_graph=REAL, generated=GENERATED)
    yield Plot("degrees", "Degree distributions.", figure)

    def measured(edges: NDArray) -> dict[str, float]:
        return degree_statistics(edges, nodes) | cycle_statistics(edges, nodes) | {"overlap": overlap(edges, data)}

    random = np.random.default_rng(0)
    by_chance = [measured(rewired(real, nodes, keep, random)) for keep in np.linspace(0, 1, 6)]
    generated = list(map(measured, graphs))
    figure, panels = grid(4, columns=4, height=2.5)
    for panel, name in zip(panels, ("triangles", "squares", "assortativity", "gini"), strict=True):
        for points, colour, marks in ((by_chance, INK, "-"), (by_chance[-1:], REAL, "o"), (generated, GENERATED, "o")):
            panel.plot([p["overlap"] for p in points], [p.get(name, np.nan) for p in points], marks, color=colour)
        panel.set(title=name, xlabel="edge overlap")
    legend(figure, training_graph=REAL, generated=GENERATED, partly_rewired=INK)
    yield Plot(
        "overlap", "A model has learnt something where it is nearer the input than rewiring at equal overlap.", figure
    )

    graph = adjacency(real, nodes)
    shown = csgraph.breadth_first_order(graph, graph.sum(1).argmax(), return_predecessors=False)[:NODES_DRAWN]
    place = _layout(graph[shown][:, shown].toarray())
    figure, panels = grid(2, columns=2, height=4.5)
    for panel, title, edges, colour in zip(
        panels, ("training", "generated"), (real, *graphs), (REAL, GENERATED), strict=False
    ):
        among = np.argwhere(np.triu(adjacency(edges, nodes)[shown][:, shown].toarray()))
        panel.add_collection(LineCollection(list(place[among]), colors=colour, linewidths=0.4, alpha=0.5))
        panel.scatter(place[:, 0], place[:, 1], s=5, color=INK, zorder=3)
        panel.set(title=f"{title}: {len(among):,} edges")
        panel.set_axis_off()
    yield Plot(
        "graphs", f"The {len(shown)} nodes nearest to the largest hub, in the same places in both.", figure, True
    )


def _layout(links: NDArray) -> NDArray:
    """Fruchterman and Reingold's: edges pull, all nodes push, and the steps shrink."""
    place, spacing = np.random.default_rng(0).random(2 * len(links)).view(complex), len(links) ** -0.5
    for step in np.linspace(0.1, 0.002, 100):
        apart = place[:, None] - place
        distance = np.abs(apart).clip(0.01)
        force = (apart * ((spacing / distance) ** 2 - links * distance / spacing)).sum(1)
        place = place + step * force / np.abs(force).clip(1e-9)
    return np.column_stack([place.real, place.imag])
