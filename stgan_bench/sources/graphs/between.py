"""A user's graph between named places: a matrix, an edge list, or each place's coordinates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.table import Table
from stgan_bench.io.text import listed
from stgan_bench.sources.graphs import Network, edges, own

NEAREST = 8
AXES = ("x", "lon", "lng", "long", "longitude"), ("y", "lat", "latitude")
DISTANCES = ("distance", "dist", "cost", "length", "km", "metres", "meters")
HEADINGS = [*AXES[0], *AXES[1], *DISTANCES, *(name for names in edges.ENDS.values() for name in names)]


def read(path: Path, places: Sequence[str]) -> sparse.csr_array:
    """(N, N), symmetric. A node may be a place's name, its id, or its number from 0."""
    table = (
        None
        if is_array_file(path) or {".graphml", ".mtx"} & set(path.suffixes)
        else Table(path, Dialect(), known=HEADINGS)
    )
    if table and all(table.find(*axis) for axis in AXES):
        network = _nearest(table)
    elif table and not table.has_header and len(table.columns) == len(places) == len(rows := table.read()):
        network = Network.of_snapshots(
            _symmetric(np.column_stack([table.numbers(rows[c]) for c in table.columns]))[None]
        )
    else:
        distance = table.find(*DISTANCES) if table and len(table.columns) == 3 else None
        network = own.read(
            path, [c for c in table.columns if c != distance] if table and distance else [], Dialect(), False
        )
        if table and distance:
            network.weights = _closeness(table.numbers(table.read()[distance]))
    weights = np.ones(len(network.pairs)) if network.weights is None else np.nan_to_num(network.weights)
    if (weights < 0).any():
        raise UserError(f"{path.name} has negative weights, and a graph between places cannot.")
    member = _members(network.names.tolist(), places, path)
    linked = member.T @ sparse.coo_array((weights, network.pairs.T), (len(network.names),) * 2) @ member
    return sparse.csr_array(linked.maximum(linked.T))


def _symmetric(matrix: NDArray) -> NDArray:
    return np.nan_to_num(np.fmax(matrix, matrix.T))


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
    return np.exp(-np.square(distances) / (np.nanmean(np.square(distances)) or 1))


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
