"""Zigzag persistence of a sequence of graphs: how long each component and each loop lasts, as edges come and go.

The sequence is G₀ ⊂ G₀ ∪ G₁ ⊃ G₁ …, of clique complexes, with graphs at whole times and unions at the halves. It is
turned into one ordinary filtration, as in Dey and Hou, "Fast Computation of Zigzag Persistence", ESA 2022.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

type Simplex = tuple[int, ...]


def intervals(graphs: Sequence[Sequence[Simplex]], nodes: int, dimension: int) -> NDArray:
    """(k, 2): the births and deaths of components (dimension 0) or of loops (1). An edge is (i, j) with i < j."""
    faces: list[list[int]] = [[] for _ in range(nodes)]  # of each cell. A simplex that comes again is a new cell
    sizes, born, removed = [0] * nodes, [0.0] * nodes, list[tuple[int, float]]()
    alive: dict[Simplex, int] = {(node,): node for node in range(nodes)}
    for time, edges in enumerate(graphs):
        union = {*edges, *(simplex for simplex in alive if len(simplex) == 2)}
        for simplex in sorted(set(_cliques(union, dimension)) - alive.keys(), key=len):
            faces.append([alive[face] for face in combinations(simplex, len(simplex) - 1)])
            alive[simplex] = len(sizes)
            sizes.append(len(simplex) - 1)
            born.append(max(time - 0.5, 0))
        wanted = set(_cliques(edges, dimension))
        gone = sorted((simplex for simplex in alive.keys() - wanted if len(simplex) > 1), key=len, reverse=True)
        removed += [(alive.pop(simplex), time - 0.5) for simplex in gone]
    removed += [(alive[simplex], len(graphs) - 1) for simplex in sorted(alive, key=len, reverse=True)]

    # All cells as they came, and then a cone over each, in the reverse of the order in which they went.
    count, coned = len(sizes), removed[::-1]
    cone = {cell: count + place for place, (cell, _) in enumerate(coned)}
    boundaries = [*faces, *([cell, *map(cone.__getitem__, faces[cell])] for cell, _ in coned)]
    times, found = born + [time for _, time in coned], []
    for creator, destroyer in _pairs(boundaries):
        start, end = times[creator], times[destroyer]
        size = sizes[creator] if creator < count else sizes[coned[creator - count][0]]
        if size - (creator < count <= destroyer and end < start) == dimension and start != end:
            found.append(sorted([start, end]))
    return np.array(found).reshape(-1, 2)


def _cliques(edges: Iterable[Simplex], dimension: int) -> Iterator[Simplex]:
    """The edges, and the triangles if loops are asked for."""
    later = defaultdict(set)
    for i, j in edges:
        later[i].add(j)
        yield i, j
    for i, ends in list(later.items()) if dimension else ():
        yield from ((i, j, k) for j in ends for k in ends & later[j])


def _pairs(boundaries: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """The usual reduction of a boundary matrix, modulo 2. A column is the bits of an integer."""
    reduced: dict[int, int] = {}
    for cell, faces in enumerate(boundaries):
        column = sum(1 << face for face in faces)
        while column and (other := reduced.get(column.bit_length() - 1)):
            column ^= other
        if column:
            reduced[column.bit_length() - 1] = column
            yield column.bit_length() - 1, cell


def image(found: NDArray, steps: int, side: int) -> NDArray:
    """A bell at each interval, as high as that is long, over births and deaths from 0 to the last step; in [0, 1]."""
    bells = np.exp(-np.square(np.linspace(0, steps - 1, side) - found[..., None]))
    picture = (bells[:, 1] * np.diff(found)).T @ bells[:, 0]
    return (picture - picture.min()) / (np.ptp(picture) or 1)
