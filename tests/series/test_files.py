import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import TINY_DATA, dataset, planned, tiny

from stgan_bench.errors import UserError
from stgan_bench.tasks.series.files import read_samples, write_sequences


@pytest.fixture
def data():
    return dataset(*TINY_DATA["series"])


@pytest.mark.parametrize("suffix", [".npy", ".csv", ".tsv", ".parquet"])
def test_windows_come_back_as_they_were_written(data, suffix, tmp_path):
    windows = data.windows("train")
    write_sequences(tmp_path / f"a{suffix}", data.spec, 140, ({"samples": part} for part in np.array_split(windows, 3)))
    np.testing.assert_array_equal(read_samples(data, tmp_path / f"a{suffix}"), windows)


def test_the_order_of_rows_and_columns_does_not_matter(data, tmp_path):
    write_sequences(tmp_path / "a.csv", data.spec, 140, [{"samples": data.windows("train")}])
    pd.read_csv(tmp_path / "a.csv").sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(tmp_path / "b.csv")
    np.testing.assert_array_equal(read_samples(data, tmp_path / "b.csv"), data.windows("train"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x: x.swapaxes(1, 2), r"shape \(140, 2, 8\); expected \(N, 8, 2\)"),
        (lambda x: x[:10], "too few samples to score, 10; .* at least 140"),
        (
            lambda x: np.where(x == x[3, 2, 1], np.nan, x),
            r"1 missing or infinite values, the first at \(3, 2, 1\)",
        ),
        (lambda x: x - 1, "not in real units"),
        (lambda x: x.astype(object), "not a whole NumPy file of plain numbers"),
    ],
)
def test_bad_samples_are_told_what_was_expected(data, spoil, message, tmp_path):
    np.savez(tmp_path / "a.npz", anything=spoil(data.windows("train")))
    with pytest.raises(UserError, match=message):
        read_samples(data, tmp_path / "a.npz")


@pytest.mark.parametrize("features", [1, 200])
def test_the_report_is_one_legible_file(features, page, tmp_path):
    run = planned(tmp_path, *tiny("rcgan"), f"data.features={features}")
    run.execute()
    plots = {file.stem: Image.open(file).size for file in run.folder.plots.glob("*.png")}
    always = {"examples", "embeddings", "densities", "autocorrelations", "neighbours", "losses"}
    assert set(plots) == always | ({"correlations"} if features > 1 else set())
    assert max(max(size) for size in plots.values()) < 1300
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(run.folder.report.rename(tmp_path / "alone.html").as_uri())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == len(plots)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "near-copies" in page.get_by_role("row", name="copy_rate").inner_text()
