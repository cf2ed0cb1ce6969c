import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import TINY_DATA, dataset, planned, prepared, scored, tiny

from stgan_bench.errors import UserError
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.runner import stored
from stgan_bench.runner.config import Machine
from stgan_bench.tasks.trajectories.scenes import pairs_of
from stgan_bench.tasks.trajectories.task import TASK

# Scenes and pedestrians in train, validation and test; constant velocity; the line; the fan's best for each
# pedestrian and for each scene; colliding pedestrians in truth and at constant velocity.
FOLDS = {
    "eth": [(2785, 29809, 660, 5349, 70, 181),
            (0.9954, 2.2344), (1.0209, 2.1838), (0.8458, 1.8767, 0.8996, 1.9946), (0, 6)],
    "hotel": [(2594, 29152, 621, 5136, 301, 1053),
            (0.3227, 0.6169), (0.2563, 0.4681), (0.2398, 0.4493, 0.2758, 0.5190), (2, 45)],
    "univ": [(2076, 9231, 530, 2708, 947, 24334),
            (0.5242, 1.1651), (0.7369, 1.4289), (0.3811, 0.7995, 0.5176, 1.1420), (621, 4697)],
    "zara1": [(2322, 28010, 605, 5118, 602, 2253),
            (0.4313, 0.9604), (0.6089, 1.1919), (0.2950, 0.5930, 0.3893, 0.8256), (0, 121)],
    "zara2": [(2112, 25507, 501, 4173, 921, 5833),
            (0.3257, 0.7285), (0.4582, 0.8962), (0.2223, 0.4637, 0.2874, 0.6206), (16, 431)],
}  # fmt: skip
BY_SCENE, BY_PEDESTRIAN = ["ade_scene", "fde_scene"], ["ade_pedestrian", "fde_pedestrian"]


def baseline(model, *data):
    network, _, loaded = prepared(f"model={model}", *data)
    return TASK.draw(network, loaded, "test"), loaded


@pytest.mark.parametrize("fold", FOLDS)
def test_check_values(fold, public):
    public("eth_ucy/biwi_eth.txt")
    counts, velocity, line, fan, collisions = FOLDS[fold]
    straight, data = baseline("constant_velocity", f"data={fold}")
    assert tuple(n for scenes in data.scenes.values() for n in (len(scenes.sizes), len(scenes.paths))) == counts
    assert scored(TASK, data, straight, BY_SCENE) == pytest.approx(velocity, abs=1e-3)
    assert scored(TASK, data, baseline("linear", f"data={fold}")[0], BY_SCENE) == pytest.approx(line, abs=1e-3)

    paths = data.scenes["test"].paths @ [1, 1j]
    turned = (paths[:, 7] - paths[:, 6]) * np.exp(1j * np.radians(-47.5 + 5 * np.arange(20)))[:, None]
    points = paths[:, 7:8] + turned[..., None] * np.arange(1, 13)
    fanned = np.stack([points.real, points.imag], 3)
    assert scored(TASK, data, fanned, BY_PEDESTRIAN + BY_SCENE) == pytest.approx(fan, abs=1e-3)
    rates = [scored(TASK, data, x, ["collision_rate"])[0] for x in (TASK.real(data, "test"), straight[:1])]
    assert np.multiply(rates, counts[-1]) == pytest.approx(collisions, abs=3)


@pytest.mark.parametrize(
    ("settings", "counts", "errors"),
    [
        ("data.min_pedestrians=1", (253, 364), (1.0755, 2.2819)),
        ("data.predicted=8", (195, 614), (0.6678, 1.3560)),
        ("data.annotation=original", (603, 2313), (0.6789, 1.3482)),
    ],
)
def test_other_ways_to_cut_eth(settings, counts, errors, public):
    public("eth_original/obsmat.txt")
    samples, data = baseline("constant_velocity", "data=eth", settings)
    assert (data.split["test"], samples.shape[1]) == counts
    assert scored(TASK, data, samples, BY_SCENE) == pytest.approx(errors, abs=1e-3)
    assert ("original" in data.describe()["ETH annotation"]) == ("original" in settings)


def test_sampled_constant_velocity(public):
    public("eth_ucy/biwi_eth.txt")
    samples, data = baseline("constant_velocity_sampled", "data=zara1")
    assert scored(TASK, data, samples, BY_PEDESTRIAN) == pytest.approx((0.31, 0.62), abs=0.02)


def test_kde_nll_agrees_with_scipy_and_is_undefined_without_spread():
    straight, data = baseline("constant_velocity", *TINY_DATA["trajectories"])
    samples, truth = straight + np.random.default_rng(0).normal(0, 0.4, straight.shape), TASK.real(data, "test")[0]
    densities = [stats.gaussian_kde(samples[:, i, t].T).logpdf(truth[i, t])[0] for i, t in np.ndindex(truth.shape[:2])]
    assert scored(TASK, data, samples, ["kde_nll"]) == pytest.approx([-np.clip(densities, -20, None).mean()])
    assert scored(TASK, data, straight, ["kde_nll"]) == [None]


def test_toy_walkers_avoid_each_other():
    straight, data = baseline("constant_velocity", "data=toy_crowd")
    truth, careless = (scored(TASK, data, x, ["collision_rate"])[0] for x in (TASK.real(data, "test"), straight))
    assert truth < careless / 5


def test_pairs_stay_inside_their_scenes():
    assert pairs_of(np.array([2, 1])).T.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1], [2, 2]]


def test_forecasts_made_elsewhere_are_read_from_a_table_in_any_order(tmp_path):
    data = dataset(*TINY_DATA["trajectories"])
    TASK.export_splits(data, tmp_path)
    test = pd.read_csv(tmp_path / "test.csv")
    future = test.groupby(["scene", "pedestrian"]).tail(12)
    draws = pd.concat([future.assign(sample=k, x=future.x + k) for k in range(20)]).sample(frac=1, random_state=0)
    draws.to_csv(tmp_path / "theirs.csv", index=False)
    expected = TASK.real(data, "test") + np.arange(20)[:, None, None, None] * [1, 0]
    np.testing.assert_allclose(TASK.read_samples(data, tmp_path / "theirs.csv"), expected)
    draws[1:].to_csv(tmp_path / "theirs.csv", index=False)
    with pytest.raises(UserError, match="different ones for each sample"):
        TASK.read_samples(data, tmp_path / "theirs.csv")


def test_from_a_raw_file_to_forecasts_of_a_new_history(tmp_path):
    walks = [(10 * t, name, 5e6 + 0.5 * t, 4e5 + y) for t in range(220) for name, y in (("=ann", 0), ("bo", 1))]
    pd.DataFrame(walks, columns=["Frame", "Track ID", "X", "Y"]).to_csv(
        tmp_path / "walks.csv", sep=";", decimal=",", index=False
    )
    (tmp_path / "now.txt").write_text("".join(f"{t}  7 {t}.0 2.0\n" for t in range(9)))
    run = planned(tmp_path, "model=constant_velocity", "data=custom_trajectories", f"data.path='{tmp_path}/walks.csv'")
    assert run.execute().scores["ade_scene"] == 0  # although float32 cannot hold such coordinates
    assert {file.name for file in run.folder.plots.iterdir()} == {"scenes.png", "animation.gif"}

    machine = Machine(device="cpu", threads=1)
    stored.export(run.folder, 2, tmp_path / "last.csv", 0, machine)
    last = pd.read_csv(tmp_path / "last.csv")
    assert list(last) == ["scene", "pedestrian", "sample", "frame", "x", "y"]
    assert last.iloc[0].tolist()[1:] == ["'=ann", 0, 2200, 5e6 + 110, 4e5]
    stored.export(run.folder, 1, tmp_path / "next.csv", 0, machine, input=tmp_path / "now.txt")
    assert pd.read_csv(tmp_path / "next.csv").x.tolist() == list(range(9, 21))


@pytest.mark.usefixtures("no_plots")
def test_the_leaderboard_averages_the_five_folds(tmp_path):
    record = planned(tmp_path, *tiny("linear", "trajectories")).execute()
    scores = [{"ade_scene": k, "fde_scene": 2 * k} for k in range(1, 6)]
    fields = {"kind": "model", "variant": []}
    folds = [
        record.model_copy(update=fields | {"data": fold, "scores": s}) for fold, s in zip(FOLDS, scores, strict=True)
    ]
    averages = [Leaderboard(part).layouts[0].lines[0].cells[-1].text for part in (folds, folds[:4])]
    assert averages == ["3.000 / 6.000", "–"]
