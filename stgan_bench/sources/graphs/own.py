"""Users' own graphs: an edge list, an adjacency matrix, GraphML, Matrix Market, or scipy's .npz."""

import io
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array
from stgan_bench.io.atomic import reading
from stgan_bench.io.dialect import Dialect, Names
from stgan_bench.io.files import File, one_file
from stgan_bench.io.table import Table
from stgan_bench.io.text import listed
from stgan_bench.sources.graphs import Network, edges

WIDE = 10  # columns, from which a table of numbers is a matrix
MAX_NODES = 5_000_000  # that a file may declare


def read(path: Path, columns: Names, dialect: Dialect, bipartite: bool | None = None) -> Network:
    file = one_file(path)
    if ".graphml" in file.name.lower():
        network = _from_graphml(file)
    elif ".mtx" in file.name.lower():
        network = _from_matrix_market(file, bipartite)
    elif is_array_file(path):
        network = _of_matrix(_stored_matrix(file.path), file.name, bipartite)
    else:
        cells = Table(file, dialect.model_copy(update={"header": False}))
        is_matrix = (
            not columns
            and len(cells.columns) >= WIDE
            and {cells.kind(cells.head[name][1:]) for name in cells.columns[1:WIDE]} <= {"number", "empty"}
        )
        network = _from_cells(cells, bipartite) if is_matrix else _from_edge_list(file, columns, dialect, bipartite)
    network.own = True
    return network


def _from_edge_list(file: File, columns: list[str], dialect: Dialect, bipartite: bool | None) -> Network:
    table = Table(file, dialect, known=[name for names in edges.ENDS.values() for name in names])
    by_position = table.columns[:2] if not table.has_header or len(table.columns) == 2 else []
    ends = table.roles(edges.ENDS, columns or by_position)
    weight = table.find(*edges.WEIGHTS)
    rows = table.read([*ends, *filter(None, [weight])])
    names, pairs = edges.nodes_of(table, rows, ends, bipartite)
    weights = table.numbers(rows[weight]) if weight and table.kind(rows[weight]) == "number" else None
    facts = {"columns": " and ".join(ends)} | table.unused([*ends, weight if weights is not None else None])
    return Network(names, pairs, weights, directed=not (bipartite or edges.is_mirrored(pairs)), facts=facts)


def _from_graphml(file: File) -> Network:
    import networkx as nx

    try:
        with file.open() as content:
            graph = nx.read_graphml(content)
    except (ParseError, nx.NetworkXError, ValueError, KeyError) as error:
        raise UserError(f"{file.name} is not whole GraphML: {error}") from error
    number, listing = {name: node for node, name in enumerate(graph)}, list(graph.edges(data=True))
    pairs = np.array([(number[i], number[j]) for i, j, _ in listing], np.int64).reshape(-1, 2)
    weights = np.array([about.get("weight", 1) for *_, about in listing])
    others = {key for *_, about in (*listing, *graph.nodes(data=True)) for key in about} - {"weight"}
    facts = {"attributes left out": listed(sorted(others))} if others else {}
    weighted = weights.dtype.kind in "if" and (weights != 1).any()
    return Network(np.array(list(graph), str), pairs, weights if weighted else None, graph.is_directed(), facts=facts)


def _from_matrix_market(file: File, bipartite: bool | None) -> Network:
    from scipy.io import mmread

    with file.open() as content:
        text = b"\n".join(content.read().removeprefix(b"\xef\xbb\xbf").lstrip().splitlines()) + b"\n"
    try:  # Network Repository begins some of its files with a single %
        matrix = mmread(io.BytesIO(b"%" * text.startswith(b"%M") + text), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{file.name} is not a whole Matrix Market file: {error}") from error
    return _of_matrix(matrix, file.name, bipartite, first=1)


def _stored_matrix(path: Path) -> NDArray | sparse.sparray:
    if path.suffix.lower() == ".npz":
        with reading(path), np.load(path) as archive:
            if "format" in archive:
                return sparse.load_npz(path)
            if "adj_indptr" in archive:  # as the citation graphs are published
                parts = tuple(archive[f"adj_{part}"] for part in ("data", "indices", "indptr"))
                return sparse.csr_array(parts, tuple(archive["adj_shape"]))
    return read_array(path, "adjacency")


def _from_cells(table: Table, bipartite: bool | None) -> Network:
    """A matrix, perhaps with the nodes' names above it, beside it or both."""
    rows, columns = table.read(), table.columns
    corner_is_number = table.kind(rows.iloc[:1, 0]) == "number"
    beside = (
        table.kind(rows.iloc[1:, 0]) == "text"
        or len(columns) == len(rows) + 1
        or (len(columns) == len(rows) and not corner_is_number)
    )
    above = not table.stores_names and (
        len(rows) == len(columns) + 1
        or (not corner_is_number and table.kind(rows.iloc[0, 1:]) == "text")
        or (beside and len(rows) == len(columns))
    )
    top, left = int(above), int(beside)
    across = table.labels(rows.iloc[0, left:]) if above else np.array(columns[left:]) if table.stores_names else None
    down = table.labels(rows.iloc[top:, 0]) if beside else across
    matrix = np.nan_to_num(np.column_stack([table.numbers(rows[name].iloc[top:]) for name in columns[left:]]))
    if across is not None and down is not None and not bipartite and len(down) == len(across):
        if sorted(across) != sorted(down):
            raise UserError(
                f"{table.name} names other nodes beside its matrix than above it. If so, add data.bipartite=true."
            )
        matrix = matrix[:, np.argsort(across)[np.argsort(np.argsort(down))]]
    network = _of_matrix(matrix, table.name, bipartite)
    if down is not None and not bipartite:
        network.names = down
    return network


def _of_matrix(entries: NDArray | sparse.sparray, name: str, bipartite: bool | None, first: int = 0) -> Network:
    """Nodes are named by their number, counted from `first`."""
    if entries.ndim != 2 or (entries.shape[0] != entries.shape[1] and not bipartite):
        raise UserError(
            f"{name} holds a matrix of shape {entries.shape}, and not a square one. If its rows and its columns are "
            "different things, add data.bipartite=true; for an edge list, name the ends with data.columns=."
        )
    if max(entries.shape) > MAX_NODES:
        raise UserError(f"{name} has {max(entries.shape):,} nodes, past the limit of {MAX_NODES:,} in a file.")
    matrix = sparse.coo_array(entries)
    if not np.isfinite(matrix.data).all():
        raise UserError(f"{name} has missing or infinite entries. A 0 stands for no edge.")
    matrix.eliminate_zeros()
    rows, columns = (np.arange(first, first + size).astype(str) for size in matrix.shape)
    names = np.r_["row " + rows, "column " + columns] if bipartite else rows
    pairs = np.column_stack([matrix.row, matrix.col + len(rows) * bool(bipartite)]).astype(np.int64)
    weights = matrix.data.real.astype(np.float64) if (matrix.data != 1).any() else None
    facts = {"matrix": f"{len(rows):,} by {len(columns):,}, with {len(pairs):,} entries that are not 0"}
    return Network(names, pairs, weights, not bipartite and bool((matrix != matrix.T).nnz), facts=facts)
