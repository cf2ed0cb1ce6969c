import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics.pairwise import haversine_distances
from support import CPU, dataset, planned, scored, tiny

from stgan_bench import figures
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.activities import sphere
from stgan_bench.tasks.activities.metrics import Summary
from stgan_bench.tasks.activities.models import hmm
from stgan_bench.tasks.activities.models.base import NEAREST, stops
from stgan_bench.tasks.activities.models.baselines import Markov
from stgan_bench.tasks.activities.models.clock import Clock
from stgan_bench.tasks.activities.task import TASK

TOWN = ("data=toy_town", "task=activities")
PARTS = [f"{name}_distance" for name in ("length", "hour", "transition", "jump", "gyration")]


@pytest.mark.parametrize("length", [1, 4, 5])
def test_the_hmm_agrees_with_every_path_written_out(length):
    torch.manual_seed(0)
    moves, emissions = torch.randn(1, 7, 3, 3).double().log_softmax(3), torch.randn(1, 7, 3).double()
    paths = list(itertools.product(range(3), repeat=length))
    joint = torch.stack(
        [sum(moves[0, t, (0, *path)[t], s] + emissions[0, t, s] for t, s in enumerate(path)) for path in paths]
    )
    arguments = moves, emissions, torch.arange(7)[None] < length
    torch.testing.assert_close(hmm.log_likelihood(*arguments)[0], joint.logsumexp(0))
    marginals = torch.einsum("p,ptk->tk", joint.softmax(0), torch.eye(3).double()[torch.tensor(paths)])
    torch.testing.assert_close(hmm.posteriors(*arguments)[0, :length], marginals)


def test_distances_on_the_sphere_are_the_haversines():
    places = np.array([[40.7, -74], [48.9, 2.4], [-17, 179.9], [-17, -179.9]])
    points = sphere.vectors(torch.tensor(places))
    np.testing.assert_allclose(
        sphere.kilometres(points[:, None], points), 6371 * haversine_distances(np.radians(places)), atol=1e-6
    )
    np.testing.assert_allclose(sphere.degrees(points), places)


def test_a_move_leads_back_to_its_visit_on_one_side_or_the_other():
    train = dataset(*TOWN).train(CPU)
    moves, points = stops(train, Clock()).move.double(), sphere.vectors(train.position)
    for row in range(3, int(train.chains.lengths[0])):
        centre, (_, km, turn) = torch.nn.functional.normalize(points[:row].sum(0), dim=0), moves[row]
        reached = [sphere.moved(points[row - 1], centre, side * turn, km.exp() - NEAREST) for side in (-1, 1)]
        assert min(sphere.kilometres(each, points[row]) for each in reached) < 0.01


def test_evenly_spread_ticks_fall_at_the_usual_hours():
    clock, hour = Clock(), dataset(*TOWN).train(CPU).hour
    clock.fit(hour)
    torch.testing.assert_close(clock.hour_at(clock.shown_at(hour)), hour)
    made = clock.hour_at(torch.linspace(0, 167.99, len(hour), dtype=torch.float64))
    real, even = (torch.bincount(x.long() % 24, minlength=24) / len(x) for x in (hour, made))
    assert (real - even).abs().sum() < 0.03


def test_a_summary_by_hand():
    position = np.array([[0, 0], [0, 1], [0, 0], [5, 5], [5, 5]], float)
    chains = {
        "length": np.array([3, 2]),
        "hour": np.array([8, 32, 130, 9, 9.5]),
        "category": np.array([0, 1, 0, 2, 2]),
        "position": position,
    }
    summary, degree = Summary.of(chains, dataset(*TOWN).spec), 6371 * np.pi / 180
    assert summary.jump == pytest.approx([degree, degree, 0])
    assert summary.gyration == pytest.approx([degree * np.sqrt(2) / 3, 0], abs=0.01)
    assert summary.hour[[8, 9, 34]].tolist() == [0.4, 0.4, 0.2]
    assert summary.transition[[0, 1, 2], [1, 0, 2]] == pytest.approx([1 / 3] * 3)


def test_each_distance_sees_its_own_fault_and_copies_are_found():
    data = dataset(*TOWN)
    real = data.chains("test")
    for change, seen in (
        ({"hour": (real["hour"] + 3) % 168}, [1]),
        ({"category": (real["category"] + 1) % 6}, [2]),
        ({"position": real["position"] / 2}, [3, 4]),
    ):
        assert np.flatnonzero(scored(TASK, data, real | change, PARTS)).tolist() == seen
    assert scored(TASK, data, data.chains("train"), ["distance", "copy_rate"]) == [1, 1]
    assert scored(TASK, data, real, ["copy_rate"]) == [0]
    for north, rate in ((0.0008, 1), (0.001, 0)):  # 89 and 111 metres
        moved = data.chains("train")["position"] + np.array([north, 0])
        assert scored(TASK, data, data.chains("train") | {"position": moved}, ["copy_rate"]) == [rate]


def test_no_chain_starts_where_only_one_user_lives():
    train = dataset(*TOWN).train(CPU)
    alone = train.user.repeat_interleave(train.chains.lengths) == 7
    model = Markov(dataset(*TOWN).spec)
    model.prepare(replace(train, position=train.position + 2 * alone[:, None]))
    assert model.sample(1000)["position"][:, 0].max() < 49.9
    assert "samples" in dataset(*TOWN, "data.users=9").private


@pytest.mark.usefixtures("no_plots")
def test_it_beats_markov_and_its_report_describes_each_activity(tmp_path):
    run = planned(tmp_path, "model=iohmm_lstm", "preset=quick", "model.iterations=250", *TOWN)
    record = run.execute()
    assert record.scores["distance"] < record.baselines["markov"]["distance"]
    assert not record.flags
    with figures.style():
        plots = list(TASK.views.plots(run.data, run.folder.read_samples()))
    assert not any(plot.shows_real_records for plot in plots)
    titles = [panel.get_title("left") for panel in plots[-1].figure.axes]
    assert {re.search(r"\n\d+% (\w+)", title)[1] for title in titles} >= {"home", "office"}


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("dropped", [[], ["kind"], ["lat", "lng"]])
def test_chains_come_back_in_the_files_layout_under_new_ids(dropped, tmp_path):
    table = pd.DataFrame(dataset(*TOWN).weeks["train"].table()).drop(columns="week")
    table = (
        table.set_axis(["person", "timestamp", "venue", "kind", "lat", "lng"], axis=1)
        .drop(columns=dropped)
        .iloc[:, ::-1]
    )
    table.to_csv(tmp_path / "a.csv", index=False)
    words = [word for word in tiny("iohmm_lstm", "activities") if not word.startswith("data")]
    (run := planned(tmp_path, *words, "data=custom_checkins", f"data.path={tmp_path / 'a.csv'}")).execute()
    stored.export(run.folder, 30, tmp_path / "out.csv", 0, Machine(device="cpu", threads=1))
    made = pd.read_csv(tmp_path / "out.csv", parse_dates=["timestamp"])
    assert (list(made), made["person"].nunique()) == (list(table), 30)
    assert not {*made["person"], *made["venue"]} & {*table["person"], *table["venue"]}
    assert made.groupby("person")["timestamp"].is_monotonic_increasing.all()
    assert len(TASK.read_samples(run.data, tmp_path / "out.csv")["length"]) > 20
    named = [file.name for file in run.folder.path.rglob("*.*") if re.search(rb"user_\d|home_\d", file.read_bytes())]
    assert not named
