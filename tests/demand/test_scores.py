"""The scores of forecasts, on distributions whose answers are known."""

import numpy as np
import pytest
from scipy import stats
from support import dataset, prepared, scored

from stgan_bench.tasks.demand.forecast import TASK
from stgan_bench.tasks.demand.metrics import crps

ROAD = "data=toy_road", "data.sensors=30", "data.horizon=3"


def scores(data, samples, *names):
    return dict(zip(names, scored(TASK, data, samples, names), strict=True))


def test_crps_by_hand():
    assert crps(np.array([[2.0], [0], [1]]), np.array([1.0])) == pytest.approx([0])
    assert crps(np.array([[3.0]]), np.array([1.0])) == pytest.approx([2])


@pytest.mark.parametrize("draws", [2, 9, 20])
def test_a_perfect_forecaster_scores_the_same_from_any_number_of_draws(draws):
    data, random = dataset(*ROAD), np.random.default_rng(0)
    truth = data.truth("test")
    samples = truth + random.normal(size=truth.shape) + random.normal(size=(draws, *truth.shape))
    found = scores(data, samples, "crps", "interval_coverage")
    assert found["crps"] == pytest.approx(1 / np.pi**0.5, rel=0.02)
    assert found["interval_coverage"] == (pytest.approx(0.8, abs=0.01) if draws >= 9 else None)


def test_coverage_is_unbiased_for_sparse_counts():
    data, random = dataset.__wrapped__("data=toy_grid"), np.random.default_rng(0)
    data.values[:] = random.poisson(0.4, data.values.shape)
    samples = random.poisson(0.4, (20, *data.truth("test").shape))
    assert scores(data, samples, "interval_coverage")["interval_coverage"] == pytest.approx(0.8, abs=0.01)
    assert scores(data, 0 * samples + 3, "interval_coverage")["interval_coverage"] < 0.02


def test_the_energy_score_catches_independent_noise_and_the_crps_does_not():
    data, random = dataset(*ROAD), np.random.default_rng(0)
    truth = data.truth("test")
    centre = truth + random.normal(size=(*truth.shape[:2], 1))
    shared, independent = (
        scores(
            data,
            centre + np.broadcast_to(random.normal(size=(20, *truth.shape[:2], size)), (20, *truth.shape)),
            "crps",
            "energy",
        )
        for size in (1, 30)
    )
    assert shared["energy"] == pytest.approx(shared["crps"], rel=1e-4)
    assert independent["crps"] == pytest.approx(shared["crps"], rel=0.03)
    assert independent["energy"] > 1.08 * shared["energy"]


def test_quantile_losses_mase_and_steps():
    data = dataset(*ROAD)
    truth = data.truth("test")
    found = scores(
        data, (truth + np.array([1.0, 2, 6])[:, None])[None], "p10_loss", "p90_loss", "mase", "mae_3", "mae_6"
    )
    naive = np.abs(np.diff(data.frames[: data.train_end], axis=0)).mean(0)
    expected = [200 * 0.9 * 3 / truth.mean(), 200 * 0.1 * 3 / truth.mean(), (3 / naive).mean(), 6]
    assert found.pop("mae_6") is None
    assert list(found.values()) == pytest.approx(expected, rel=1e-4)
    spread = truth + stats.norm.ppf(np.arange(1, 20) / 20)[:, None, None, None]
    assert scores(data, spread, "p10_loss")["p10_loss"] == pytest.approx(20 * 1.28155 / truth.mean(), rel=1e-3)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("last_value", [6.4685, 4.3821, 10.8956, 8.4462, 4.4278, 11.47]),
        ("historical_average", [9.2259, 5.3584, 9.1483, 9.1963, 5.3539, 18.05]),
    ],
)
def test_check_values_on_los_loop(model, expected, public):
    public("los_loop")
    network, train, data = prepared(f"model={model}", "data=los_loop")
    assert (len(train.frames), data.split["test"]) == (1411, 381)
    found = scores(
        data, TASK.draw(network, data, "test"), "rmse_3", "mae_6", "rmse_12", "rmse", "mae", "mape", "interval_coverage"
    )
    assert list(found.values()) == [
        *(pytest.approx(value, rel=3e-4) for value in expected),
        pytest.approx(0.8, abs=0.06),
    ]


@pytest.mark.parametrize(("token", "expected"), [("bytom", 5.83), ("decentraland", 6.45)])
def test_check_values_on_the_tokens(token, expected, public):
    public("token_networks")
    network, _, data = prepared("model=last_value", f"data={token}", "data.horizon=1")
    assert scores(data, TASK.draw(network, data, "test"), "mape")["mape"] == pytest.approx(expected, abs=0.005)
    slots, *ends = np.array(data.spec.daily_edges).T
    degrees = np.zeros_like(data.frames)
    np.add.at(degrees, (np.tile(slots - data.slots[0], 2), np.concatenate(ends)), 1)
    assert np.corrcoef(degrees[:, :-1].ravel(), data.frames[:, :-1].ravel())[0, 1] > 0.95
