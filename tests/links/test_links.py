import numpy as np
import pandas as pd
import pytest
import torch
from support import changed_by_each_update, dataset, interrupt_at, planned, prepared, scored, tiny
from torch import nn

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.nn.descent import descend, rmsprop
from stgan_bench.nn.lstm import LongStateLSTM
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.links.task import TASK

TINY = tiny("gcngan", "links")
ONLINE = [*TINY, "preset=paper", "model.critic=[8]"]
NAMES = ["rmse_over_n", "rmse", "mae", "kl_published", "kl", "mismatch"]
PAPERS_RANGE = "data=ucsb data.targets=988 data.validation=0"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (f"model=last_value {PAPERS_RANGE}", (5.2993, 201.3717, 24.2845, 0.1545, 1.6763, 0.0067)),
        (f"model=window_mean {PAPERS_RANGE}", (4.1987, 159.5488, 26.2338, 0.2145, 0.4044, 0.0112)),
        ("model=last_value data=ucsb", (5.4951, 208.8140, 25.6117, 0.1418, 1.3172, 0.0070)),
        ("model=last_value data=mesh1", (3.7723, 143.3476, 14.6392, 0.3770, 2.1821, 0.0095)),
        ("model=window_mean data=mesh1", (2.9104, 110.5967, 15.4124, 0.3637, 0.6843, 0.0163)),
    ],
)
def test_check_values(settings, expected, public):
    public("ucsb_mesh/data.zip"), public("opentlp/data.zip")
    model, _, data = prepared(*settings.split())
    assert scored(TASK, data, TASK.draw(model, data, "test"), NAMES) == pytest.approx(expected, abs=2e-4)


def test_ucsb_and_the_empty_prediction(public):
    public("ucsb_mesh/data.zip")
    data = dataset(*PAPERS_RANGE.split())
    assert (np.count_nonzero(data.snapshots), data.snapshots.sum()) == (381_248, pytest.approx(119_810_100.69))
    expected = (10.3316, 392.5998, 82.9627, 0, 3.0461, 0.2640)
    assert scored(TASK, data, np.zeros((988, 38, 38)), NAMES) == pytest.approx(expected, abs=2e-4)
    assert data.hash != dataset("data=ucsb").hash  # so two ranges of targets never share a table


def test_college_messages_in_weeks(public):
    [file] = public("college_msg").glob("CollegeMsg*")
    settings = [
        "data=custom_links",
        f"data.path='{file}'",
        "data.targets=5",
        "data.validation=0",
        "data.directed=false",
    ]
    data = dataset(*settings, "data.step=1w")
    assert data.snapshots.shape == (28, 1899, 1899)
    assert (np.count_nonzero(data.snapshots[:5], (1, 2)) // 2).tolist() == [137, 1176, 2463, 2587, 2277]
    dataset.cache_clear()
    with pytest.raises(UserError, match=r"194 snapshots of 1,899 nodes .* past the limit.*data\.nodes="):
        dataset(*settings, "data.step=1d")


def test_a_network_too_large_for_the_model_is_refused_at_once(tmp_path):
    with pytest.raises(UserError, match=r"With 400 nodes.* needs [\d,]+ GB.*data\.nodes="):
        planned(tmp_path, *ONLINE, "data.size=400", "data.steps=16", "model.hidden=1000000")


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("settings", [TINY, ONLINE], ids=["offline", "online"])
def test_a_prediction_depends_only_on_the_snapshots_before_it(settings, tmp_path):
    predictions = []
    for index, changed in enumerate((slice(0), slice(38, None))):
        run = planned(tmp_path / str(index), *settings)
        run.data.snapshots[changed] = 50 - run.data.snapshots[changed].clip(0, 50)
        run.execute()
        predictions.append(run.folder.read_samples())  # of snapshots 38 and 39
    assert np.array_equal(predictions[0][0], predictions[1][0])
    assert not np.array_equal(predictions[0][1], predictions[1][1])


@pytest.mark.usefixtures("no_plots")
def test_online_learning_trains_on_the_latest_snapshot_and_resumes(tmp_path, monkeypatch):
    whole, seen = planned(tmp_path / "whole", *ONLINE), []
    monkeypatch.setattr(
        "stgan_bench.tasks.links.snapshots.Visible.latest",
        lambda self, n: seen.append(len(self.snapshots)) or self.snapshots[None, -n:],
    )
    record = whole.execute()
    assert seen == [37] * 12 + [38] * 12 + [39] * 12
    assert {name: phase.iterations for name, phase in record.phases.items()} == {"pretraining": 18, "joint": 18}
    with events.listening(interrupt_at(29)), pytest.raises(KeyboardInterrupt):
        planned(tmp_path, *ONLINE).execute()
    assert planned(tmp_path, *ONLINE).execute().scores == record.scores


def test_pretraining_stops_for_good_once_its_loss_rises_twice_late():
    model, train, _ = prepared(*ONLINE, "model.pretraining_iterations=10", "model.pretraining_lr=1e-5")
    update, moved = model.phases(train)[0].updates[0], []
    for iteration, height in enumerate([1, 2, 3, 4, 5, 6, 7, 8, 1, 1]):
        before = model.generator[-1].bias.clone()
        model.iteration.fill_(iteration)
        update.step(update.draw() + 1000 * height)
        moved.append(not before.equal(model.generator[-1].bias))
    assert moved == [True] * 8 + [False] * 2


def test_refinement_clipping_and_which_networks_change():
    assert changed_by_each_update(*ONLINE) == {"pretraining": ["generator"], "joint": ["critic generator"]}
    model, train, data = prepared(*TINY, "model.threshold=20")
    update = model.phases(train)[-1].updates[0]
    update.step(update.draw())
    assert max(weight.abs().max().item() for weight in model.critic.parameters()) == pytest.approx(0.01)
    predicted = TASK.draw(model, data, "test")
    assert np.array_equal(predicted, predicted.swapaxes(1, 2))
    assert not predicted.diagonal(0, 1, 2).any()
    assert predicted[predicted > 0].min() >= 20


def test_the_lstm_and_rmsprop_equal_torchs():
    torch.manual_seed(0)
    ours, theirs, x = LongStateLSTM(3, 4), nn.LSTM(3, 4, batch_first=True), torch.randn(2, 5, 3)
    weights = [ours.on_input.weight, ours.on_state.weight, ours.on_input.bias, (torch.arange(16) // 4 == 1).float()]
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
    fused, plain = (
        rmsprop(ours, 0.01, 0.1, tensorflow=False),
        torch.optim.RMSprop(list(theirs.parameters())[:3], 0.01, weight_decay=0.1),
    )
    for _ in range(3):
        descend(fused, ours(x).square().sum())
        descend(plain, theirs(x)[0][:, -1].square().sum())
    torch.testing.assert_close(ours(x), theirs(x)[0][:, -1], atol=1e-4, rtol=0)


def test_it_learns_a_tiny_problem(tmp_path):
    settings = ["model=gcngan", "preset=quick", "data=toy_links"]
    run = planned(tmp_path, *settings, "model.iterations=400")
    assert run.execute().validation < 0.9 * planned(tmp_path, *settings, "model.iterations=0").validate_only()
    assert {file.stem for file in run.folder.plots.iterdir()} == {"snapshots", "errors", "losses"}


@pytest.mark.usefixtures("no_plots")
def test_from_dated_edges_to_the_next_snapshot(tmp_path):
    days = pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y")
    rows = [
        (day, *edge)
        for day in days
        for edge in (("ann", "bo", 2), ("bo", "ann", 1), ("cy", "bo", 4), ("di", "cy", 0.5))
    ]
    table = pd.DataFrame(rows, columns=["Date", "From", "To", "Amount"])
    table.to_csv(tmp_path / "all.csv", index=False)
    table[-44:].assign(Amount=10).to_csv(tmp_path / "new.csv", index=False)
    run = planned(
        tmp_path,
        "model=last_value",
        "data=custom_links",
        f"data.path='{tmp_path}/all.csv'",
        "data.nodes=3",
        "data.directed=false",
    )
    assert run.execute().scores["rmse"] == 0
    for name, history, weights in (("a.csv", None, [3, 4]), ("b.csv", tmp_path / "new.csv", [20, 10])):
        stored.export(run.folder, 1, tmp_path / name, 0, Machine(device="cpu", threads=1), input=history)
        assert pd.read_csv(tmp_path / name).to_numpy().tolist() == [
            [0, "ann", "bo", weights[0]],
            [0, "bo", "cy", weights[1]],
        ]


def test_monthly_edges_give_one_snapshot_a_month(tmp_path):
    months = pd.date_range("2019-01-01", periods=61, freq="MS").delete(30).repeat(3)
    pd.DataFrame({"source": "a", "target": list("bcd") * 60, "date": months}).to_csv(tmp_path / "m.csv", index=False)
    snapshots = dataset("data=custom_links", f"data.path='{tmp_path}/m.csv'").snapshots
    assert snapshots.sum((1, 2)).tolist() == [6] * 30 + [0] + [6] * 30


def test_training_reads_the_history_and_is_scored_on_what_follows(monkeypatch):
    model, train, data = prepared(*tiny("gcngan", "links"))
    run, generate, seen = train.latest(model.settings.window + 1), model.generate, []
    monkeypatch.setattr(model, "generate", lambda history: seen.append(history) or 0 * generate(history))
    losses = model.phases(train)[-1].updates[0].step(run)
    torch.testing.assert_close(seen[0], run[:, :-1] / data.spec.cap)
    torch.testing.assert_close(losses["squared_error"], (run[:, -1] / data.spec.cap).square().sum())
