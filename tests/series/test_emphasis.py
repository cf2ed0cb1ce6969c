"""The filters along time, on series whose answers are known."""

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from support import planned, prepared, scored, tiny

import stgan_bench
from stgan_bench.nn.emphasis import Emphasis
from stgan_bench.nn.gaps import bridged
from stgan_bench.tasks.series.task import TASK
from stgan_bench.tasks.series.windows import Conditions

RHO = torch.tensor([0.99, 0.5, 0.0])


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def ar1(count, steps=6):
    values = [torch.randn(count, 3)]
    for _ in range(steps - 1):
        values.append(RHO * values[-1] + (1 - RHO**2).sqrt() * torch.randn(count, 3))
    return 7 + 3 * torch.stack(values, 1)


def fitted(kind, x):
    emphasis = Emphasis(kind, x.shape[1], 3, gain=0.5, floor=0.01, scores=False)
    emphasis.fit(x.flatten(0, 1), lambda: [x], torch.zeros(x.shape[2], dtype=bool))
    return emphasis


@pytest.mark.parametrize("dropped", [0, 0.5])
@pytest.mark.parametrize(
    ("kind", "expected"), [("innovations", torch.eye(6)), ("whitening", (torch.eye(6) - 1 / 6) / 4)]
)
def test_a_filter_whitens_and_is_undone(kind, expected, dropped):
    x = ar1(30_000)
    emphasis = fitted(kind, x.masked_fill(torch.rand(len(x), 6, 1) < dropped, torch.nan))
    torch.testing.assert_close(emphasis.persistence, RHO, atol=0.02, rtol=0)
    u = emphasis(x)
    torch.testing.assert_close(emphasis.inverse(u), x, atol=1e-3, rtol=0)
    if kind == "whitening":
        torch.testing.assert_close(u.mean(1), (x.mean(1) - 7) / 3, atol=0.05, rtol=0)
        u = u - u.mean(1, keepdim=True)
    for feature in u.unbind(2):
        torch.testing.assert_close(feature.T.cov(), expected, atol=0.05, rtol=0)


def test_gaps_stay_gaps_and_an_innovation_needs_the_value_before_it():
    x = ar1(100)
    emphases = [fitted(kind, x) for kind in ("innovations", "whitening")]
    x[0, 2] = torch.nan
    assert [emphasis(x)[0, :, 0].isnan().nonzero().flatten().tolist() for emphasis in emphases] == [[2, 3], [2]]


def test_the_bridge_is_the_gaussian_conditional_mean():
    x, steps = torch.tensor([torch.nan, 1, torch.nan, torch.nan, -2, torch.nan]), torch.arange(6)
    covariance, seen = 0.8 ** (steps[:, None] - steps).abs(), ~x.isnan()
    expected = covariance[:, seen] @ torch.linalg.solve(covariance[seen][:, seen], x[seen])
    torch.testing.assert_close(bridged(x[None, :, None], torch.tensor([0.8])).flatten(), expected)


@pytest.mark.usefixtures("no_plots")
def test_normal_scores_keep_rare_jumps_and_give_away_no_record(tmp_path):
    random = np.random.default_rng(0)
    levels = random.normal(0, 20, (600, 1, 1)).round(2)
    windows = levels + ((random.random((600, 6, 1)) < 0.2) * random.normal(size=(600, 6, 1))).cumsum(1).round(2)
    run = stgan_bench.train("ar1", windows, preset="quick", output_dir=tmp_path, progress=False)
    steps = np.diff(run.sample(2000).feature_0.to_numpy().reshape(-1, 6))
    assert (np.abs(steps) < 0.05).mean() == pytest.approx(0.8, abs=0.05)
    weights = load_file(run.path / "weights.safetensors")
    (low, high), first = weights["scaler.knots"][0], weights["emphasis.first.knots"][0]
    told = low + (high - low) * (weights["emphasis.mean"] + weights["emphasis.deviation"] * first)
    assert (np.abs(told[:, None] - windows[:, 0, 0]).min(1) < 1e-4).mean() < 0.02


def test_gtgan_samples_at_times_through_the_filter():
    model = prepared(*tiny("gtgan"), "model.emphasis=whitening", "model.output=linear")[0]
    torch.manual_seed(1)
    whole = model.sample(3)
    torch.manual_seed(1)
    at_times = model.sample(3, Conditions(times=torch.tensor([0, 2.0, 2.5])))
    torch.testing.assert_close(at_times[:, :2], whole[:, [0, 2]], atol=1e-5, rtol=0)
    assert at_times.isfinite().all()


def test_a_lost_column_and_imprecise_samples_are_flagged(tmp_path):
    data = planned(tmp_path, *tiny("copula")).data
    samples = data.windows("train")
    constant, beyond = samples.copy(), data.spec.conform(samples + np.array([0, 9]))
    constant[..., 0] = 0.7
    assert [scored(TASK, data, x, ["lost_columns"]) for x in (samples, constant, beyond)] == [[0], [1], [1]]
    assert list(TASK.flags({"precision": 0.4, "lost_columns": 1}, {"precision": 0.9})) == ["imprecise", "lost column"]
    assert not TASK.flags({"precision": 0.5, "lost_columns": 0}, {"precision": 0.9})
