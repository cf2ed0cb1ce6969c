import dataclasses
import hashlib
import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import jensenshannon
from support import dataset, planned, prepared, scored, serving, tiny

from stgan_bench.errors import DataUnavailable, UserError
from stgan_bench.io.download import PublicFile
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.sources.trips import published
from stgan_bench.tasks.mobility import distances, metrics
from stgan_bench.tasks.mobility.task import TASK

# For the first two test days: trips; CPC, normalised RMSE, weights, weight-distances, cut distance.
# For 2019-06-12: Gravity's exponents; the CPC of Gravity and of Radiation with that day.
CITIES = {
    "bike_nyc": ["BikeNYC", (44592, 16888),
                 (0.540924, 0.034192, 0.141733, 0.132511, 6.7656), (0.7186, -1.7264), (0.7695, 0.493)],
    "taxi_nyc": ["TaxiNYC", (158525, 92783),
                 (0.716571, 0.029777, 0.192289, 0.162093, 16.246), (0.6574, -0.7564), (0.8058, 0.441)],
    "bike_chi": ["BikeCHI", (9972, 8173),
                 (0.570074, 0.031006, 0.084747, 0.095748, 0.8923), (0.6168, -1.1077), (0.6842, 0.461)],
    "taxi_chi": ["TaxiCHI", (18572, 8103),
                 (0.521462, 0.022936, 0.101573, 0.100317, 2.7603), (0.6673, 0.1928), (0.7264, 0.422)],
}  # fmt: skip
MOGAN_CELLS = {
    "cpc": [(0.06, 0.08), (0.09, 0.11), (0.14, 0.16), (0.08, 0.09)],
    "nrmse": [(0.04, 0.05), (0.05, 0.09), (0.06, 0.07), (0.05, 0.06)],
    "cut": [(0.03, 0.04), (0.05, 0.12), (0.05, 0.09), (0.03, 0.03)],
    "weight": [(0.18, 0.11), (0.06, 0.08), (0.06, 0.12), (0.12, 0.05)],
    "weightdist": [(0.06, 0.08), (0.06, 0.10), (0.07, 0.11), (0.05, 0.07)],
}


@pytest.mark.parametrize("city", CITIES)
def test_check_values(city, public):
    name, trips, pair, exponents, fitted = CITIES[city]
    flows = np.load(public(f"mogan_od/{name}.npz"))["od"]
    data = dataset(f"data={city}")
    assert data.split == {"train": 511, "validation": 73, "test": 146}
    tiles = pd.read_csv(public(f"mogan_od/tiles_{name}.csv"))[["lon_min", "lat_min", "lon_max", "lat_max"]]
    np.testing.assert_allclose(data.spec.bounds, tiles, atol=1e-8)
    two = data.days["test"][:2]
    assert tuple(two.sum((1, 2))) == trips
    found = [metrics._among(kind, data, two)[0] for kind in ("cpc", "nrmse", "weight", "weight_distance", "cut")]
    assert found[:4] == pytest.approx(pair[:4], abs=2e-6)
    assert found[4] == pytest.approx(pair[4], rel=0.015)

    day = torch.tensor(flows[published.DATES.tolist().index(np.datetime64("2019-06-12"))][None]).double()
    gravity, radiation = (prepared(f"model={model}", f"data={city}")[0] for model in ("gravity", "radiation"))
    relevance = day.sum(2) / day.sum(2).max() + 1e-5
    assert gravity.exponents(day * (gravity.km > 0), relevance)[0].tolist() == pytest.approx(exponents, abs=1e-3)
    found = [distances.cpc(model.flows(day).round().numpy(), day.numpy())[0, 0] for model in (gravity, radiation)]
    assert found == [pytest.approx(fitted[0], abs=1e-3), pytest.approx(fitted[1], abs=0.01)]


def test_distances_between_tiles(public):
    public("mogan_od/TaxiCHI.npz")
    new_york, chicago = (dataset(f"data={city}").spec.distances() for city in ("bike_nyc", "taxi_chi"))
    assert [*new_york[0, [1, 63]], chicago[0, 1], chicago.max()] == pytest.approx(
        [1.393601, 25.547007, 1.044579, 10.448099]
    )


def test_the_published_cells_and_test_pairs_come_out_of_our_code(public):
    lists = np.load(public("mogan_od/published_pair_scores.npz"))
    for kind, cells in MOGAN_CELLS.items():
        for (name, *_), cell in zip(CITIES.values(), cells, strict=True):
            pairs = (lists[f"{name}__{kind}__{part}"] for part in ("test", "MoGAN__synthetic", "MoGAN__mixed"))
            assert metrics.compare(*pairs) == pytest.approx(cell, abs=0.0055), (name, kind)
    data = dataset("data=taxi_chi")
    for ours, theirs in {"cpc": "cpc", "nrmse": "nrmse", "weight": "weight", "weight_distance": "weightdist"}.items():
        np.testing.assert_allclose(metrics.among_real(ours, data, "test"), lists[f"TaxiCHI__{theirs}__test"], atol=1e-3)


def test_weights_and_cuts_agree_with_their_definitions():
    random = np.random.default_rng(0)
    a, b = random.poisson(random.gamma(1, 4, (2, 4, 5, 5)))
    for x, y in ((a, b), (a / 0.7, b / 0.7)):
        for i, j in np.ndindex(4, 4):
            edges = np.arange(np.ceil(max(x[i].max(), y[j].max())))
            expected = jensenshannon(np.histogram(x[i], edges)[0], np.histogram(y[j], edges)[0])
            assert distances.weight(x, y)[i, j] == pytest.approx(expected)
    subsets = np.array(list(itertools.product([0, 1], repeat=5)))
    np.testing.assert_allclose(
        distances.cut(a, b), np.abs(subsets @ (a[:, None] - b) @ subsets.T).max((2, 3)) / 25, rtol=1e-6
    )


def test_distance_orders_models_and_replay_is_flagged(tmp_path):
    replay = planned(tmp_path, "model=replay", "data=toy_od", "preset=quick")
    record, data = replay.execute(), replay.data
    assert (list(record.flags), record.scores["copy_rate"], record.real["copy_rate"]) == (["copies"], 1, 0)
    assert {file.stem for file in replay.folder.plots.iterdir()} == {"distributions", "matrices", "flows"}
    real = TASK.real(data, "train")
    sets = real, real.swapaxes(1, 2), np.broadcast_to(real.mean(0), real.shape)
    same, reversed_, collapsed = (scored(TASK, data, days, ["distance"])[0] for days in sets)
    assert abs(same) < 0.03 < 0.2 < min(reversed_, collapsed)


def test_weekdays_and_months_choose_the_days():
    assert sum(dataset("data=toy_od", "data.weekdays=[sat,sun]").split.values()) == 104
    assert sum(dataset("data=toy_od", "data.months=[2,3]").split.values()) == 59


@pytest.mark.usefixtures("no_plots")
def test_samples_are_an_edge_list_with_tiles_and_can_be_scored(tmp_path):
    run = planned(tmp_path, *tiny("gravity", "mobility"))
    run.execute()
    for name in ("days.csv", "same.npy"):
        stored.export(run.folder, 146, tmp_path / name, 0, Machine(device="cpu", threads=1))
    edges = pd.read_csv(tmp_path / "days.csv")
    assert (list(edges), edges.trips.dtype, edges.trips.min() > 0) == (
        ["sample", "origin", "destination", "trips"],
        int,
        True,
    )
    np.testing.assert_array_equal(TASK.read_samples(run.data, tmp_path / "days.csv"), np.load(tmp_path / "same.npy"))
    tiles = json.loads((tmp_path / "days.tiles.geojson").read_text())["features"]
    assert tiles[1]["geometry"]["coordinates"] == [[[0.01, 0], [0.02, 0], [0.02, 0.01], [0.01, 0.01], [0.01, 0]]]


def test_the_daily_files_are_downloaded_and_checked(tmp_path, monkeypatch):
    monkeypatch.setenv("STGAN_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(published, "DATES", published.DATES[:5])
    flows = np.arange(20).reshape(5, 2, 2)

    def npy(day):
        np.save(buffer := io.BytesIO(), np.asfortranarray(day))
        return buffer.getvalue()

    files, asked = {f"/city/{date}.npy": npy(day) for date, day in zip(published.DATES, flows, strict=True)}, []
    with serving(files, asked=asked) as url:
        file = PublicFile("od/city.npz", f"{url}/city", hashlib.sha256(flows.astype("<i4").tobytes()).hexdigest())
        for wrong, cause in (({"sha256": "0"}, "wrong sha256"), ({"url": url}, "404")):
            with pytest.raises(DataUnavailable, match=cause):
                published.daily_flows(dataclasses.replace(file, **wrong))
        assert not list(tmp_path.rglob("*.np?"))
        last = files.pop("/city/2018-01-05.npy")
        with pytest.raises(DataUnavailable, match="404"):
            published.daily_flows(file)
        files["/city/2018-01-05.npy"] = last
        asked.clear()
        np.testing.assert_array_equal(published.daily_flows(file), flows)
        assert asked == ["/city/2018-01-05.npy"]
        assert [path.name for path in tmp_path.glob("od/*")] == ["city.npz"]
    np.testing.assert_array_equal(published.daily_flows(file), flows)  # from disk, with the server gone
    with pytest.raises(UserError, match="does not hold the published matrices"):
        published.daily_flows(dataclasses.replace(file, sha256="0"))
