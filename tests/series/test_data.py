import numpy as np
import pytest
import torch
from scipy import stats
from support import CPU, dataset

from stgan_bench.errors import UserError
from stgan_bench.nn.scaling import Scaler
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.data import SPLITS, Cutting, SeriesData


def counting(rows, window=6, split=0):
    return SeriesData(
        Timeline.of([np.arange(rows, dtype=float)[:, None]], ["row"]), Cutting(window=window, split=split)
    )


@pytest.mark.parametrize("split", [0, 1, 7, 19])
def test_windows_run_forwards_and_splits_share_no_row(split):
    data = counting(2400, split=split)
    assert all((np.diff(data.windows(name), axis=1) == 1).all() for name in SPLITS)
    rows = [set(data.windows(name).ravel()) for name in SPLITS]
    assert [len(part) for part in rows] == [1680, 240, 480]
    assert len(set.union(*rows)) == 2400


def test_a_model_gets_the_training_windows_and_no_other_row():
    data = counting(2400)
    train = data.train(CPU)
    np.testing.assert_array_equal(train[:], data.windows("train"))
    assert set(train.rows.ravel().tolist()) == set(data.windows("train").ravel())


def test_too_little_data_says_how_much_is_needed():
    with pytest.raises(UserError, match=r"100 rows are too few .* about 240 in a row are needed"):
        counting(100)


@pytest.mark.parametrize(
    ("name", "file", "shape", "first"),
    [
        ("stocks", "stocks/stock_data.csv", (3662, 6), 49.676899),
        ("energy", "energy/energydata_complete.csv", (19712, 28), 60),
        ("etth1", "etth1/ETTh1.csv", (17397, 7), 5.827000141143799),
    ],
)
def test_public_series(name, file, shape, first, public):
    public(file)
    data = dataset(f"data={name}", "data.holdout=0")
    assert (data.split["train"], data.spec.features, data.rows[0, 0]) == (*shape, first)


def test_both_sine_recipes():
    code, paper = dataset("data=sines"), dataset("data=sines", "data.recipe=paper")
    assert code.rows.shape == (240_000, 5)
    assert (code.rows.min(), code.rows.max()) == pytest.approx((0.5, 1), abs=1e-3)
    assert (paper.rows.min(), paper.rows.max()) == pytest.approx((-1, 1), abs=1e-3)
    # Predicting each step's median of the last feature has a known error on the code's recipe.
    target = code.unit(code.windows("train"))[:, 1:, -1]
    assert np.abs(target - np.median(target, 0)).mean() == pytest.approx(0.095, abs=0.002)


@pytest.mark.parametrize("scaling", ["minmax", "standard", "quantile_uniform", "quantile_normal"])
def test_scaling_is_right_and_is_undone(scaling):
    random = np.random.default_rng(0)
    columns = [
        random.lognormal(size=5000),
        1e9 + random.random(5000),
        random.integers(3, size=5000),
        np.full(5000, 7),
    ]
    rows, scaler = torch.tensor(np.column_stack(columns)), Scaler(scaling, 4)
    scaler.fit(rows)
    scaled, x = scaler(rows), columns[0]
    inner = (stats.rankdata(x) > 10) & (stats.rankdata(x) < 4990)
    uniform = (stats.rankdata(x) - 1) / 4999
    expected = {
        "minmax": (x - x.min()) / np.ptp(x),
        "standard": stats.zscore(x),
        "quantile_uniform": uniform,
        "quantile_normal": stats.norm.ppf(uniform),
    }
    np.testing.assert_allclose(scaled[inner, 0], expected[scaling][inner], atol=0.05 if "normal" in scaling else 2e-3)
    np.testing.assert_allclose(scaler.inverse(scaled)[inner], rows[inner], atol=1e-3, rtol=0)


def test_samples_keep_whole_numbers_and_the_training_range():
    data = dataset("data=goog")
    conformed = data.spec.conform(data.windows("train") * 1.2345678)
    assert [column.decimals for column in data.spec.columns] == [2, 2, 2, 2, 0, 2]
    assert (conformed[..., 4] % 1 == 0).all()
    np.testing.assert_array_equal(conformed.max((0, 1)), data.windows("train").max((0, 1)))
    np.testing.assert_array_equal(data.spec.conform(data.windows("train")), data.windows("train"))
