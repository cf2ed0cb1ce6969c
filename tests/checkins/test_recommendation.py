import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import ndcg_score
from support import CPU, dataset, planned, prepared, scored, tiny

from stgan_bench.errors import UserError
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.recommendation.bleu import bleu
from stgan_bench.tasks.recommendation.data import Query
from stgan_bench.tasks.recommendation.metrics import of_each
from stgan_bench.tasks.recommendation.models.apoir import reward
from stgan_bench.tasks.recommendation.models.habit import Habit
from stgan_bench.tasks.recommendation.task import TASK

pytestmark = pytest.mark.usefixtures("no_plots")
MACHINE = Machine(device="cpu", threads=1)


def test_foursquare_has_its_check_values(public):
    public("foursquare_nyc/specific_train.csv")
    model, _, data = prepared("model=popularity", "data=foursquare_nyc", "data.validation=0")
    source, test = data.weeks.source, data.weeks["test"]
    assert (len(source.user), len(source.users), len(source.places), len(data.known)) == (66_962, 193, 13_848, 11_081)
    assert (data.split, len(data.new_places("test").user)) == ({"train": 2052, "validation": 0, "test": 1027}, 186)
    assert scored(TASK, data, TASK.draw(model, data, "test"), ["precision_new_5"]) == pytest.approx([0.0376], abs=5e-5)
    favourite = pd.crosstab(*data.training).idxmax(axis=1).to_numpy()
    later = np.setdiff1d(test.rows, test.first)
    assert (len(later), (favourite[source.user[later]] == data.place[later]).mean().round(4)) == (21_126, 0.1351)


def test_a_question_shows_all_before_the_last_visits_and_nothing_after():
    data = dataset("data=toy_town")
    weeks, asked = data.weeks["test"], data.next_visits("test")
    for number in range(0, len(weeks), 17):
        week = data.place[weeks.first[number] :][: weeks.length[number]]
        before = [*data.training[1][data.training[0] == asked.user[number]], *week[:-5].clip(max=len(data.known))]
        assert asked.past[number].tolist() == [len(data.known)] * (512 - len(before)) + before
        assert asked.truth[number].tolist() == week[-5:].tolist()


def test_a_training_example_stays_within_its_user():
    train = dataset("data=toy_town").train(CPU)
    for user, *visits in zip(*train.draw(200), strict=True):
        shown, own = (bytes(x[x < train.places].tolist()) for x in (torch.cat(visits), train.place[train.user == user]))
        assert own.startswith(shown)


def test_ndcg_is_scikit_learns():
    random = np.random.default_rng(0)
    scores, truth = random.random((40, 30)), random.integers(-1, 30, (40, 5))
    relevant = (truth[:, :, None] == np.arange(30)).any(1)
    found = of_each(np.argsort(-scores)[:, :10], truth)
    assert found["ndcg"].mean() == pytest.approx(ndcg_score(relevant, scores, k=10))
    np.testing.assert_allclose(found["recall_5"] * relevant.sum(1), 5 * found["precision_5"])


@pytest.mark.parametrize(
    ("guess", "expected"),
    [([1, 2, 3, 1, 9], 1), ([7, 7, 7, 7, 1], 0), ([1, 1, 1, 1, 1], 2 / 4 * 1 / 4), ([3, 1, 2, 7, 7], 3 / 4 * 3 / 4)],
)
def test_bleu_by_hand(guess, expected):
    truth = torch.tensor([1, 2, 3, 1, -1])
    assert bleu(torch.tensor(guess), truth, truth >= 0).item() == pytest.approx(expected**0.5)


def test_markov_puts_the_users_own_moves_first_and_then_everyones():
    model, train, _ = prepared(*tiny("markov", "recommendation"))
    past = torch.tensor([[0, 5, 0, 5, 7, 7, 7, 0], [train.places] * 7 + [0]])
    scores = model.scores(Query(torch.tensor([0, 0]), past))
    assert scores[0].argmax() == 5
    usual = train.place[1:][train.place[:-1] == 0].mode().values
    assert scores[1].argsort(descending=True)[:2].tolist() == [0, usual]


def test_habit_and_reward_by_hand():
    habit, past = Habit(4), torch.tensor([[4, 1, 3, 1]])
    habit.popularity += 0.5
    assert habit(past)[0].tolist() == pytest.approx([0.5, np.log(2) + 5, 0.5, 5])
    position = torch.tensor([[0, 0], [0, 0.05], [9, 9], [0.08, 0]])
    assert reward(position, past, torch.tensor([[0, 2]]))[0].tolist() == pytest.approx(
        [0.7 + 0.2 * (1 / 0.55 + 1 / 0.58), 0.7]
    )


@pytest.mark.parametrize("model", ["apoir", "aoserec"])
def test_the_networks_alone_beat_popularity(model, tmp_path):
    words = (
        "model.habit=false",
        "model.weight_decay=0.1",
        "model.dropout=0.1",
        "model.generator_lr=0.02",
        "model.warm_iterations=120",
        "model.iterations=10",
    )
    record = planned(tmp_path, f"model={model}", "preset=quick", "data=toy_town", "data.users=30", *words).execute()
    assert record.scores["ndcg"] > record.baselines["popularity"]["ndcg"] + 0.2
    assert {"weights", "samples", "spec.json"} <= set(record.real_records)


@pytest.mark.parametrize("model", ["markov", "apoir", "aoserec"])
def test_a_new_user_gets_places_with_or_without_the_visited(model, tmp_path):
    (run := planned(tmp_path, *tiny(model, "recommendation"))).execute()
    places = ["gym_1", "park_2", "gym_1", "elsewhere", "gym_1"]
    pd.DataFrame({"user": "=new", "time": pd.date_range("2025-01-01 09:00", periods=5), "place": places}).to_csv(
        tmp_path / "in.csv", index=False
    )
    for visited in (True, False):
        stored.export(run.folder, 3, tmp_path / "out.parquet", 0, MACHINE, input=tmp_path / "in.csv", visited=visited)
        made = pd.read_parquet(tmp_path / "out.parquet")
        assert made[["user", "rank"]].to_numpy().tolist() == [["=new", 1], ["=new", 2], ["=new", 3]]
        assert len({"gym_1", "park_2"} & set(made["place"])) == 2 * visited
    (tmp_path / "in.csv").write_text("user,time,place\nnew,2025-01-01 10:00,elsewhere\n")
    with pytest.raises(UserError, match="knows none"):
        stored.export(run.folder, 3, tmp_path / "out.csv", 0, MACHINE, input=tmp_path / "in.csv")


def test_rankings_made_elsewhere_are_scored_and_the_test_file_hides_the_answers(tmp_path):
    data = dataset("data=toy_town")
    TASK.export_splits(data, tmp_path)
    whole = pd.DataFrame(data.weeks["test"].table())
    assert len(pd.read_csv(tmp_path / "test.csv")) == len(whole) - (data.next_visits("test").truth >= 0).sum()
    whole.groupby("week").tail(5).query("place in @data.spec.places").to_csv(tmp_path / "mine.csv", index=False)
    assert scored(TASK, data, TASK.read_samples(data, tmp_path / "mine.csv"), ["ndcg", "ndcg_new"]) == [
        pytest.approx(1, abs=0.03),
        None,
    ]
