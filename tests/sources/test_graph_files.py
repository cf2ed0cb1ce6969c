"""Graphs and time-stamped edges as people bring them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from support import cli, own

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.tasks.links.task import TASK

pytestmark = pytest.mark.usefixtures("no_plots")
GRAPH = nx.connected_watts_strogatz_graph(80, 6, 0.3, seed=0)
MATRIX = nx.to_numpy_array(GRAPH, range(80))
NAMED = pd.DataFrame(MATRIX, *[[f"n{node:02}" for node in range(80)]] * 2)
WRITERS = {
    "a.graphml": lambda path: nx.write_graphml(GRAPH, path, prettyprint=False),
    "a.mtx": lambda path: io.mmwrite(path, sparse.coo_array(MATRIX), "a long note\n" * 300, symmetry="symmetric"),
    "a.npz": lambda path: sparse.save_npz(path, sparse.csr_array(MATRIX)),
    "a.npy": lambda path: np.save(path, MATRIX),
    "weights.csv": lambda path: np.savetxt(path, MATRIX * 0.7044, "%g", ","),
    "counts.txt": lambda path: np.savetxt(path, MATRIX * np.add.outer(range(80), range(1, 81)), "%d"),
    "pandas.csv": lambda path: pd.DataFrame(MATRIX).to_csv(path),
    "above.csv": lambda path: NAMED.to_csv(path, index=False),
    "reordered.csv": lambda path: NAMED.iloc[:, ::-1].to_csv(path),
    "named.parquet": NAMED.to_parquet,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_graph(name, tmp_path):
    WRITERS[name](tmp_path / name)
    data = own(tmp_path, None, name=name, kind="graph")
    assert {*map(frozenset, data.all_edges.tolist())} == {*map(frozenset, GRAPH.edges)}


def test_a_networkx_graph_and_our_own_export(tmp_path):
    run = stgan_bench.train("configuration", GRAPH, preset="quick", output_dir=tmp_path, progress=False)
    assert sum(run.record.split.values()) == len(GRAPH.edges)
    assert {"weights", "samples", "spec.json"} <= set(run.record.real_records)
    cli("sample", f"run={run.path}", "out=a.graphml", cwd=tmp_path, check=True)
    assert len(own(tmp_path, None, name="a.graphml", kind="graph").spec.names) == 80


def test_users_and_items_are_asked_about(tmp_path):
    user, item = np.nonzero(np.random.default_rng(0).random((80, 60)) < 0.2)
    table = pd.DataFrame({"user_id": user, "item_id": item})
    with pytest.raises(UserError, match=r"data\.bipartite"):
        own(tmp_path, table, kind="graph")
    assert own(tmp_path, table, "data.bipartite=true", kind="graph").spec.nodes == 140
    assert own(tmp_path, table.set_axis(["user1", "user2"], axis=1), kind="graph").spec.nodes == 80


def test_dropped_weights_and_direction_are_named(tmp_path):
    table = nx.to_pandas_edgelist(GRAPH).assign(weight=3, note="a")
    facts = own(tmp_path, table, kind="graph").describe()
    assert (facts["dropped"].startswith("direction, weights"), facts["columns left out"]) == (True, "note")


def flows(scale=1):
    counts = np.random.default_rng(0).integers(1, 40, (60, 5, 5)) * (np.add.outer(range(5), range(0, 10, 2)) % 3 == 0)
    day, i, j = np.nonzero(counts)
    columns = {"date": pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"), "origin": i, "destination": j}
    return pd.DataFrame(columns | {"trips": counts[day, i, j] * scale}), counts * scale


def test_links_keep_weights_direction_and_loops(tmp_path):
    table, counts = flows()
    data = own(tmp_path, table, kind="links")
    np.testing.assert_array_equal(data.snapshots, counts)
    assert data.describe()["direction"].startswith("directed")
    summed = counts + counts.swapaxes(1, 2) - counts * np.eye(5)
    np.testing.assert_array_equal(own(tmp_path, table, "data.directed=false", kind="links").snapshots, summed)
    with pytest.raises(UserError, match="trips, fare could be the weight"):
        own(tmp_path, table.assign(fare=2.5), kind="links")


def test_an_edge_that_is_listed_both_ways_counts_once(tmp_path):
    table = flows()[0].query("origin < destination")
    both = pd.concat([table, table.rename(columns={"origin": "destination", "destination": "origin"})])
    assert own(tmp_path, both, kind="links").values_hash == own(tmp_path, table, kind="links").values_hash


@pytest.mark.parametrize("scale", [1e-9, 1e-4, 1e6])
def test_gcngan_exports_the_edges_at_any_scale(scale, tmp_path):
    table, counts = flows(scale)
    run = stgan_bench.train(
        "gcngan", table, {"model.iterations": 5}, preset="quick", output_dir=tmp_path, progress=False
    )
    edges = run.sample().set_index(["source", "target"]).weight
    assert sorted(edges.index) == [(str(i), str(j)) for i, j in np.argwhere(counts[0])]
    assert edges.mean() == pytest.approx(20 * scale, rel=0.2)
    assert edges["0", "3"] != edges["3", "0"]


def test_forecasts_are_matched_by_their_snapshot(tmp_path):
    table, counts = flows()
    data = own(tmp_path, table, kind="links")
    snapshot, i, j = np.nonzero(truth := counts[40:] * (np.arange(20) != 3)[:, None, None])  # one has no edge
    rows = pd.DataFrame({"snapshot": snapshot, "source": i, "target": j, "weight": truth[snapshot, i, j]})
    for first in (0, 40):
        rows.assign(snapshot=snapshot + first).to_csv(tmp_path / "theirs.csv", index=False)
        np.testing.assert_array_equal(TASK.read_samples(data, tmp_path / "theirs.csv"), truth)
    rows.assign(snapshot=snapshot + 39).to_csv(tmp_path / "theirs.csv", index=False)
    with pytest.raises(UserError, match="0 to 19 or 40 to 59"):
        TASK.read_samples(data, tmp_path / "theirs.csv")
