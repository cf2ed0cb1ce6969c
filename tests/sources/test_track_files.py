"""Recordings in other units, at other rates, and with rows missing."""

import numpy as np
import pandas as pd
import pytest
from support import Heard, own

import stgan_bench
from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.sources.tracks.plane import Plane
from stgan_bench.sources.trips.tiles import distances_km

pytestmark = pytest.mark.usefixtures("no_plots")


def walks(rate=1):
    """Sixty people on arcs, with `rate` frames in each step."""
    random, t = np.random.default_rng(0), np.arange(39 * rate + 1) / rate
    centre, phase = random.normal(0, 4, (2, 60, 1)), random.uniform(0, 6, (60, 1))
    x, y = centre + 10 * np.stack([np.cos(phase + t / 20), np.sin(phase + t / 20)])
    who, step = np.indices(x.shape).reshape(2, -1)
    return pd.DataFrame({"frame": step + 6 * rate * who, "id": who, "x": x.ravel(), "y": y.ravel()})


def in_degrees(table):
    lon, lat = 10 + table.x / 111_195 / np.cos(np.radians(50)), 50 + table.y / 111_195
    return table[["frame", "id"]].assign(lat=lat, lon=lon)


def strides(tmp_path, table, *settings):
    return np.diff(own(tmp_path, table, *settings, kind="trajectories").scenes["train"].paths, axis=1)


def test_the_projection_keeps_distances_and_comes_back():
    plane, points = Plane(centre=(179.9, -64.0)), np.array([[179.0, -64.5], [-179.5, -63.2]])
    far = 1000 * distances_km(np.tile(points, 2))[0, 1]
    assert np.linalg.norm(np.diff(plane.to_metres(points), axis=0)) == pytest.approx(far, rel=1e-4)
    np.testing.assert_allclose(plane.from_metres(plane.to_metres(points)), points)


def test_units(tmp_path):
    table, expected = walks(), strides(tmp_path, walks())
    for setting, metres in (("data.units=feet", 0.3048), ("data.metres_per_pixel=0.02", 0.02)):
        scaled = table.assign(x=table.x / metres, y=table.y / metres)
        np.testing.assert_allclose(strides(tmp_path, scaled, setting), expected, atol=2e-4)
    np.testing.assert_allclose(strides(tmp_path, in_degrees(table)), expected, atol=2e-4)
    with pytest.raises(UserError, match=r"data\.units=degrees"):
        strides(tmp_path, in_degrees(table).rename(columns={"lon": "x", "lat": "y"}))


def test_degrees_score_as_metres_do_and_are_exported_as_degrees(tmp_path):
    metres, degrees = (
        stgan_bench.train("constant_velocity", table, preset="quick", output_dir=tmp_path, progress=False)
        for table in (walks(), in_degrees(walks()))
    )
    assert degrees.scores == pytest.approx(metres.scores, rel=0.01)
    expected = in_degrees(metres.sample(1).rename(columns={"pedestrian": "id"}))
    np.testing.assert_allclose(degrees.sample(1)[["x", "y"]], expected[["lon", "lat"]], rtol=0, atol=1e-7)


def test_a_faster_recording_is_resampled(tmp_path):
    fast = walks(10)
    stamped = fast.assign(frame=pd.Timestamp("2024-05-01") + pd.to_timedelta(40 * fast.frame, "ms"))
    for resampled in (strides(tmp_path, fast, "data.frame_rate=25"), strides(tmp_path, stamped)):
        np.testing.assert_allclose(resampled, strides(tmp_path, walks()), atol=2e-4)


def test_short_holes_are_bridged_and_counted(tmp_path):
    table = walks()
    lost = (np.random.default_rng(0).random(len(table)) < 0.05) & (table.frame - 6 * table.id).between(1, 38)
    np.testing.assert_allclose(strides(tmp_path, table[~lost]), strides(tmp_path, table), atol=0.06)
    assert own(tmp_path, table[~lost], kind="trajectories").describe()["holes"].startswith(f"{lost.sum()} missing")


def test_a_short_history_gets_a_forecast_or_is_counted(tmp_path):
    run, heard = (
        stgan_bench.train("constant_velocity", walks(), preset="quick", output_dir=tmp_path, progress=False),
        Heard(),
    )
    rows = [(frame, "early", frame, 0) for frame in range(10)] + [
        (8, "late", 0, 5),
        (9, "late", 0, 6),
        (9, "new", 3, 3),
    ]
    with events.listening(heard):
        last = run.sample(1, input=pd.DataFrame(rows, columns=["frame", "id", "x", "y"])).groupby("pedestrian").last()
    assert last[["frame", "x", "y"]].to_numpy().tolist() == [[21, 21, 0], [21, 0, 18]]
    assert any(note.startswith("1 pedestrians get no forecast") for note in heard.notes)
