import corruptions
import numpy as np
import pytest
import torch
from scipy import linalg, spatial, stats
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from support import CPU, TINY_DATA, dataset
from torch import nn

from stgan_bench.contracts import Trial
from stgan_bench.runner.scoring import Scorer
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.data import Cutting, SeriesData
from stgan_bench.tasks.series.metrics import judges
from stgan_bench.tasks.series.metrics.context_fid import Dilated, frechet
from stgan_bench.tasks.series.metrics.distances import lagged_correlations, wasserstein
from stgan_bench.tasks.series.metrics.forecast import RIDGE, forecast
from stgan_bench.tasks.series.metrics.neighbours import nearest_training
from stgan_bench.tasks.series.metrics.statistics import (
    autocorrelation,
    correlational,
    marginal_difference,
    mmd,
)
from stgan_bench.tasks.series.task import TASK


@pytest.fixture
def random():
    torch.manual_seed(0)
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "file"), [("stocks", "stocks/stock_data.csv"), ("energy", "energy/energydata_complete.csv")]
)
def test_every_corruption_falls_outside_the_range_of_unseen_data(name, file, public):
    public(file)
    ranges, table = corruptions.matrix(name, ["coverage", "correlation_distance"])
    caught = {label: {m for m in ranges if corruptions.worse(m, row[m], ranges[m])} for label, row in table.items()}
    assert len(caught) == 9
    for label, by in caught.items():
        expected = {"replayed": "copy_rate", "collapsed": "coverage", "half": "coverage"}.get(
            label.split()[0], "distance"
        )
        assert ("correlation_distance" if label == "time reversed" else expected) in by, label
    assert ranges["copy_rate"][1] < 0.05


def test_flags_and_detection(random):
    data = dataset("data=sines", "data.sequences=3000", "data.features=3")
    scorer = Scorer(TASK, data, ["coverage", "detection"], CPU)
    real = scorer.real(scorer.metrics)
    fresh = dataset("data=sines", "data.sequences=3000", "data.features=3", "data.seed=1").windows("train")
    sets = {
        "fresh": fresh,
        "replayed": data.windows("train"),
        "collapsed": fresh[random.integers(5, size=len(fresh))],
    }
    scores = {name: corruptions.scores(data, x, ["coverage", "detection"]) for name, x in sets.items()}
    flags = {name: list(TASK.flags(scored, real)) for name, scored in scores.items()}
    assert flags == {"fresh": [], "replayed": ["copies"], "collapsed": ["collapsed"]}
    assert abs(scores["fresh"]["detection"]) < 0.06
    assert scores["collapsed"]["detection"] > 0.45
    assert real["distance"] == 1
    assert real["copy_rate"] < 0.02


def test_a_smooth_sample_at_the_level_of_a_training_window_is_no_copy():
    data = dataset("data=goog")
    level = np.broadcast_to(data.windows("train").mean(1, keepdims=True), data.windows("train").shape)
    assert corruptions.scores(data, level, [])["copy_rate"] < 0.01


def test_real_datas_scores_are_cached(tmp_path, monkeypatch):
    scorer = Scorer(TASK, dataset(*TINY_DATA["series"]), ["coverage"], CPU, tmp_path)
    first = scorer.real(scorer.metrics)
    monkeypatch.setattr("stgan_bench.runner.scoring.Trial", None)
    assert scorer.real(scorer.metrics) == first


def test_wasserstein_agrees_with_scipy(random):
    a, b = np.sort(random.normal(size=(3, 101))), np.sort(random.poisson(1, (3, 40)).astype(float))
    assert wasserstein(a, b) == pytest.approx(list(map(stats.wasserstein_distance, a, b, strict=True)))


def test_correlations_agree_with_numpy_and_a_known_process(random):
    x = random.normal(size=(4000, 12, 2))
    for step in range(1, 12):  # the first feature is AR(1), and the second repeats it one step later
        x[:, step, 0] = 0.6 * x[:, step - 1, 0] + 0.8 * x[:, step, 0]
    x[:, 1:, 1] = x[:, :-1, 0]
    matrices = lagged_correlations(x, 2)
    assert matrices[0] == pytest.approx(np.corrcoef(x.reshape(-1, 2).T))
    assert matrices[1, 0, 1] == pytest.approx(1, abs=0.02)
    assert autocorrelation(x)[:4, 0] == pytest.approx(0.6 ** np.arange(4), abs=0.02)
    assert correlational(x, x * [1, -1]) == pytest.approx(2 * matrices[0, 0, 1] / 10, abs=0.005)


def test_mdd_and_mmd_agree_with_the_libraries(random):
    real, fake = random.random((60, 3, 2)), random.uniform(0.3, 1.2, (50, 3, 2))
    gaps = []
    for ours, theirs in zip(real[:, 1:].reshape(60, -1).T, fake[:, 1:].reshape(50, -1).T, strict=True):
        density, edges = np.histogram(ours, 50, density=True)
        gaps.append(np.abs(density - np.histogram(theirs, edges)[0] / 50 / np.diff(edges)).mean())
    assert marginal_difference(real, fake) == pytest.approx(np.mean(gaps))

    r, f = real.reshape(60, -1), fake.reshape(50, -1)
    gamma = 1 / (2 * np.median(spatial.distance.pdist(r) ** 2))
    within = sum((rbf_kernel(x, gamma=gamma).sum() - len(x)) / (len(x) * (len(x) - 1)) for x in (r, f))
    assert mmd(real, fake) == pytest.approx(within - 2 * rbf_kernel(r, f, gamma=gamma).mean())


def test_the_forecaster_agrees_with_scikit_learn(random):
    data = SeriesData(Timeline.of(list(random.normal(size=(200, 4, 1)).cumsum(1)), ["x"]), Cutting(window=4))
    samples = random.normal(size=(140, 4, 1))

    def error(windows):
        train, test = (data.standardised(x)[..., 0] for x in (windows, data.windows("test")))
        ridge = Ridge(RIDGE * len(train)).fit(train[:, :3], train[:, 3] - train[:, 2])
        return np.sqrt(np.mean((test[:, 2] + ridge.predict(test[:, :3]) - test[:, 3]) ** 2))

    expected = error(samples) / error(data.windows("train"))
    assert forecast(Trial(data, samples, "test", CPU))["forecast"] == pytest.approx(expected, rel=1e-3)


def test_nearest_neighbours_agree_with_a_full_search(random):
    data = SeriesData(
        Timeline.of([random.normal(size=(9000, 1)).cumsum(0)], ["x"]), Cutting(window=6)
    )  # more than one chunk
    queries, starts = data.windows("test", 30), data.starts["train"]
    distances = spatial.distance.cdist(queries[..., 0], data.at(starts)[..., 0])
    nearest = starts[distances.argmin(1)]
    second = np.where(np.abs(starts - nearest[:, None]) < 6, np.inf, distances).min(1)
    second = np.minimum(second, 1.5 * np.sort(distances)[:, 1])
    found, ratios = nearest_training(data, queries, CPU)
    assert found.tolist() == nearest.tolist()
    assert ratios == pytest.approx(distances.min(1) / second)


def test_frechet_and_the_dilated_convolution_agree_with_the_libraries(random):
    a, b = random.normal(size=(200, 5)), random.normal(1, 2, (300, 5)) @ random.normal(size=(5, 5))
    one, other = np.cov(a.T), np.cov(b.T)
    expected = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(one + other - 2 * linalg.sqrtm(one @ other))
    assert frechet(a, b) == pytest.approx(expected)
    for dilation in (2, 16):
        layer, x = Dilated(3, 4, dilation), torch.randn(2, 7, 3)
        kernel = torch.stack([layer.sides[0], layer.centre, layer.sides[1]], 2)
        torch.testing.assert_close(layer(x), nn.functional.conv1d(x.mT, kernel, layer.bias, 1, dilation, dilation).mT)


def test_batched_judges_agree_with_ten_separate_ones(random):
    real, fake, steps = torch.rand(500, 4, 6), torch.rand(500, 4, 6) ** 1.4, 250
    separate = []
    for _ in range(10):
        gru, head = nn.GRU(6, 3, batch_first=True), nn.Linear(3, 1)
        optimizer = torch.optim.Adam([*gru.parameters(), *head.parameters()])
        ours, theirs = real[torch.randperm(500)], fake[torch.randperm(500)]
        for _ in range(steps):
            logits = [head(gru(x[torch.randint(400, (128,))])[1]) for x in (ours, theirs)]
            optimizer.zero_grad()
            (nn.functional.softplus(-logits[0]).mean() + nn.functional.softplus(logits[1]).mean()).backward()
            optimizer.step()
        right = torch.cat([head(gru(ours[400:])[1]) > 0, head(gru(theirs[400:])[1]) <= 0])
        separate.append(abs(right.float().mean().item() - 0.5))
    batched = judges.classifier_scores(real, fake, steps)
    assert batched.mean() > 0.05
    assert batched.std() > 0
    assert batched.mean().item() == pytest.approx(np.mean(separate), abs=np.std(separate))


def test_the_trained_scores_prefer_real_data_to_noise(random, monkeypatch):
    monkeypatch.setattr(judges, "FORECASTER_STEPS", 700)
    monkeypatch.setattr("stgan_bench.tasks.series.metrics.context_fid.REPEATS", 1)
    level = random.random((200, 1, 1)) ** 3 + 0.01 * random.normal(size=(200, 4, 8))
    data = SeriesData(Timeline.of(list(level), list("abcdefgh")), Cutting(window=4))
    names = [
        "predictive",
        "predictive_all",
        "tstr",
        "trts",
        "context_fid",
        "acd",
        "mdd",
        "skewness_difference",
    ]
    real, noise = (corruptions.scores(data, x, names) for x in (data.windows("train"), random.random((140, 4, 8))))
    assert [name for name in names if not real[name] < 0.7 * noise[name]] == []
