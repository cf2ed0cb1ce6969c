import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import f1_score
from support import CPU, dataset, planned, prepared, scored, tiny

from stgan_bench.nn.ragged import Ragged
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.linking.data import Visits
from stgan_bench.tasks.linking.task import TASK


def test_shared_places_has_its_check_value(public):
    public("foursquare_nyc/specific_train.csv")
    model, _, data = prepared("model=shared_places", "data=foursquare_nyc", "data.validation=0")
    users = TASK.draw(model, data, "test")
    accuracy, macro_f1 = scored(TASK, data, users, ["accuracy", "macro_f1"])
    assert accuracy == 1010 / 1027
    assert macro_f1 == pytest.approx(f1_score(data.weeks["test"].user, users[:, 0], average="macro"))


def test_without_places_neither_the_model_nor_the_files_have_any(tmp_path):
    data = dataset("data=toy_town", "task=linking", "data.places=false")
    assert not data.train(CPU).place.any()
    TASK.export_splits(data, tmp_path)
    assert list(pd.read_csv(tmp_path / "test.csv")) == ["week", "time", "category"]


def test_every_sequence_is_drawn_equally_often_and_whole():
    torch.manual_seed(0)
    ragged, counts = Ragged(lengths := torch.tensor([30, 2, 9, 3, 12, 5])), torch.zeros(6)
    for _ in range(3000):
        which, rows, present = ragged.draw(4)
        counts += which.bincount(minlength=6)
    assert rows[0][present[0]].tolist() == torch.arange(61).split(lengths.tolist())[which[0]].tolist()
    assert counts.tolist() == pytest.approx([2000] * 6, rel=0.12)


def test_padding_changes_no_answer():
    model, train, _ = prepared(*tiny("adatttul", "linking"))
    *week, _ = train.draw(4)
    longer = [torch.cat([part, torch.zeros_like(part)], 1) for part in week]
    torch.testing.assert_close(model.eval().sample(1, Visits(*week)), model.sample(1, Visits(*longer)))


@pytest.mark.usefixtures("no_plots")
def test_renamed_weeks_are_traced_back(tmp_path):
    run = planned(tmp_path, "model=adatttul", "preset=quick", "model.iterations=100", "data=toy_town", "data.users=20")
    assert run.execute().scores["accuracy"] > 0.9
    TASK.export_splits(run.data, tmp_path)
    test = pd.read_csv(tmp_path / "test.csv")
    test.rename(columns={"week": "user"}).to_csv(tmp_path / "in.csv", index=False)
    stored.export(run.folder, 2, tmp_path / "out.csv", 0, Machine(device="cpu", threads=1), input=tmp_path / "in.csv")
    made = pd.read_csv(tmp_path / "out.csv")
    assert (made.query("rank == 1")["user"].str[5:].astype(int).diff() < 0).mean() > 0.3  # their order tells nothing
    made.drop(columns="week").rename(columns={"trace": "week"})[::-1].to_csv(tmp_path / "mine.csv", index=False)
    np.testing.assert_array_equal(TASK.read_samples(run.data, tmp_path / "mine.csv")[:, :2], run.draw("test")[:, :2])
