"""A user's graph between named places: a matrix, an edge list, or each place's coordinates."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.table import Table
from stgan_bench.io.text import listed, plain
from stgan_bench.sources.graphs import Network, edges, own

NEAREST = 8
AXES = ("x", "lon", "lng", "long", "longitude"), ("y", "lat", "latitude")
DISTANCES = ("dist", "cost", "length", "km", "metres", "meters")
HEADINGS = [*AXES[0], *AXES[1], *DISTANCES, "distance", *(name for names in edges.ENDS.values() for name in names)]


def read(path: Path, places: Sequence[str]) -> sparse.csr_array:
    """(N, N), symmetric. A node may be a place's name, its id, or its number from 0."""
    table = (
        None
        if is_array_file(path) or {".graphml", ".mtx"} & set(path.suffixes)
        else Table(path, Dialect(), known=HEADINGS)
    )
    network = own.read(path, [], Dialect(), False) if table is None else _from_table(table, path, places)
    weights = np.ones(len(network.pairs)) if network.weights is None else network.weights
    if not (weights >= 0).all():
        raise UserError(f"{path.name} has negative or empty weights, and a graph between places cannot.")
    member = _members(network.names.tolist(), places, path)
    linked = member.T @ sparse.coo_array((weights, network.pairs.T), (len(network.names),) * 2) @ member
    return sparse.csr_array(linked.maximum(linked.T))


def _from_table(table: Table, path: Path, places: Sequence[str]) -> Network:
    if all(table.find(*axis) for axis in AXES):
        return _nearest(table)
    rows, count = table.read(), len(places)
    is_named = table.has_header and set(table.columns[-count:]) == set(places)
    if len(rows) == count and (is_named or (not table.has_header and len(table.columns) == count)):
        names = table.columns[-count:]
        matrix = np.nan_to_num(np.column_stack([table.numbers(rows[name]) for name in names]))
        if len(table.columns) > count:  # the rows are named too
            matrix = matrix[np.argsort(table.labels(rows[table.columns[0]]))[np.argsort(np.argsort(names))]]
        if (
            np.count_nonzero(matrix) == count * (count - 1)
            and not matrix.diagonal().any()
            and np.ptp(matrix[matrix != 0])
        ):
            raise UserError(
                f"{table.name} could hold distances or weights. Put 1 on its diagonal if larger means nearer, or give "
                "an edge list with a column named distance."
            )
        network = Network.of_snapshots(np.maximum(matrix, matrix.T)[None])
        return replace(network, names=np.array(names)) if is_named else network
    distance = next((name for name in table.columns if plain(name).startswith(DISTANCES)), None)
    ends = [name for name in table.columns if name != distance] if distance and len(table.columns) == 3 else []
    network = own.read(path, ends, Dialect(), False)
    if distance:
        network.weights = _closeness(edges.weights_in(table, rows[distance]))
    elif network.weights is None and len(table.columns) == 3:
        raise UserError(f"{table.name} has a third column. Name it weight or distance in a header.")
    return network


def _members(nodes: list[str], places: Sequence[str], path: Path) -> sparse.csr_array:
    """(nodes, places)."""
    number = {name: node for node, name in enumerate(nodes)}
    for keys in (places, [place.partition(" | ")[0] for place in places], list(map(str, range(len(places))))):
        if number.keys() <= set(keys):
            pairs = np.array([(number[key], place) for place, key in enumerate(keys) if key in number])
            return sparse.csr_array((np.ones(len(pairs)), pairs.T), (len(nodes), len(places)))
    stray = [name for name in nodes if name not in places]
    raise UserError(f"{path.name} names nodes that are not in the data: {listed(stray, 5)}.")


def _closeness(distances: NDArray) -> NDArray:
    return np.exp(-np.square(distances) / (np.mean(np.square(distances)) or 1))


def _nearest(table: Table) -> Network:
    rows, axes = table.read(), [table.require(table.find(*axis) or "") for axis in AXES]
    points = np.column_stack([table.numbers(rows[axis]) for axis in axes])
    table.refuse(rows[axes[0]], np.isnan(points).any(1), "lacks a coordinate")
    if table.find(*AXES[1][1:]):
        points[:, 0] *= np.cos(np.radians(points[:, 1].mean()))
    others = [name for name in table.columns if name not in axes]
    name = table.find("sensor_id", "sensor", "name", "station", "id") or next(iter(others), None)
    distances, found = KDTree(points).query(points, [*range(2, min(NEAREST, len(points) - 1) + 2)])
    pairs = np.column_stack([np.arange(len(points)).repeat(found.shape[1]), found.ravel()])
    names = table.labels(rows[name]) if name else np.arange(len(points)).astype(str)
    return Network(names, pairs, _closeness(distances.ravel()))
